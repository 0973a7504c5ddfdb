<?xml version="1.0" encoding="UTF-8"?>
<!-- A stock-and-flow diagram without positions, for each module that has no view. A part of
     xmile.xsl, which uses the symbols of xmile-views.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:geo="urn:rube:geometry" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="str geo">

  <xsl:key name="quantity" match="quantity[@label]" use="@name"/>

  <!-- So that Graphviz has room for the clouds and arrows too. -->
  <xsl:variable name="most-with-influences" select="60"/>
  <xsl:variable name="most-stocks-and-flows" select="90"/>

  <!-- All variables, or only the stocks and flows, or none, as there is room. -->
  <func:function name="geo:sketched">
    <xsl:param name="modules"/>
    <xsl:variable name="all" select="$modules/*[self::stock or self::flow or self::aux or self::gf][not(@hidden)]"/>
    <xsl:variable name="chief" select="$all[self::stock or self::flow]"/>
    <xsl:choose>
      <xsl:when test="count($all) &lt;= $most-with-influences"><func:result select="$all"/></xsl:when>
      <xsl:when test="count($chief) &lt;= $most-stocks-and-flows"><func:result select="$chief"/></xsl:when>
      <xsl:otherwise><func:result select="/.."/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <xsl:template name="sketches">
    <xsl:param name="modules"/>
    <xsl:variable name="shown" select="geo:sketched($modules)"/>
    <xsl:for-each select="$shown/..">
      <xsl:variable name="own" select="$shown[generate-id(..) = generate-id(current())]"/>
      <diagram origin="{@rube-origin}">
        <xsl:call-template name="diagram-of"/>
        <!-- Graphviz breaks a loop at the arrow that leads back to what came first. -->
        <xsl:apply-templates select="$own[self::flow]" mode="loose-pipe"/>
        <xsl:apply-templates select="$own[self::flow]" mode="sign"/>
        <xsl:apply-templates select="$own[not(self::flow)]" mode="sign"/>
        <xsl:if test="count($shown) &lt;= $most-with-influences">
          <xsl:apply-templates select="$own[self::flow or self::aux]" mode="influences"/>
        </xsl:if>
      </diagram>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="flow" mode="loose-pipe">
    <xsl:variable name="from" select="geo:stock(., 'outflow')[not(@hidden)]"/>
    <xsl:variable name="to" select="geo:stock(., 'inflow')[not(@hidden)]"/>
    <xsl:if test="not($from)">
      <xsl:call-template name="cloud"><xsl:with-param name="end" select="'source'"/></xsl:call-template>
    </xsl:if>
    <xsl:if test="not($to)">
      <xsl:call-template name="cloud"><xsl:with-param name="end" select="'sink'"/></xsl:call-template>
    </xsl:if>
    <arrow from="{geo:end(., $from, 'source')}" to="{geo:sign(.)}" symbol="pipe-plain"/>
    <arrow from="{geo:sign(.)}" to="{geo:end(., $to, 'sink')}" symbol="pipe"/>
  </xsl:template>

  <!-- What a variable reads is in the equation of its first element, or of the state that it keeps. -->
  <xsl:template match="*" mode="influences">
    <xsl:variable name="variable" select="."/>
    <xsl:variable name="code">
      <xsl:for-each select="quantity[1] | quantity[not(@label)][position() &lt; 10]">
        <xsl:value-of select="concat(@value, ' ', @input, ' ', @by, ' ')"/>
      </xsl:for-each>
    </xsl:variable>
    <xsl:variable name="read" select="key('quantity', str:tokenize($code, ' ()[],+-*/^%?:=!&lt;>'))/parent::*
        [generate-id(..) = generate-id($variable/..)][generate-id() != generate-id($variable)]
        [self::stock or self::flow or self::aux or self::gf][not(@hidden)]"/>
    <xsl:for-each select="$read">
      <arrow from="{geo:sign(.)}" to="{geo:sign($variable)}" symbol="influence"/>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
