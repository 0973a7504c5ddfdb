<?xml version="1.0" encoding="UTF-8"?>
<!-- Lowers MXL to DXL. The source is a model as `rube merge` writes it: valid, stamped with
     origins, alone or inside a drawing.

     Each element is lowered by a template with the parameter `path`: the ids of the scopes around
     it, each followed by a dot. To stay linear, templates look things up only by key, form no
     unions of long lists, and recurse only as deep as the model is nested. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1" xmlns="urn:rube:dxl:1"
                exclude-result-prefixes="m host">
  <xsl:include href="scope.xsl"/>
  <xsl:include href="fbm.xsl"/>
  <xsl:include href="fmu.xsl"/>
  <xsl:include href="arrays.xsl"/>
  <xsl:include href="fsm.xsl"/>
  <xsl:include href="javascript.xsl"/>
  <xsl:include href="continuous.xsl"/>
  <xsl:include href="eventgraph.xsl"/>
  <xsl:include href="petri.xsl"/>
  <xsl:include href="gpss.xsl"/>
  <xsl:include href="queueing.xsl"/>
  <xsl:include href="process.xsl"/>

  <xsl:output method="xml" encoding="UTF-8" indent="yes"/>

  <xsl:variable name="can-flush" select="function-available('host:flush')"/>

  <xsl:template match="/">
    <xsl:for-each select="descendant::m:mxl[1]">
      <dxl>
        <xsl:copy-of select="@name"/>
        <xsl:if test="m:title">
          <xsl:attribute name="title"><xsl:value-of select="normalize-space(m:title)"/></xsl:attribute>
        </xsl:if>
        <xsl:copy-of select="@origin"/>
        <xsl:for-each select="m:simulation">
          <simulation><xsl:copy-of select="@*[not(namespace-uri())]"/></simulation>
        </xsl:for-each>
        <xsl:call-template name="scope">
          <xsl:with-param name="id" select="''"/>
        </xsl:call-template>
      </dxl>
    </xsl:for-each>
  </xsl:template>

  <!-- Whatever no formalism claims, such as a scene, has no part in the run. -->
  <xsl:template match="*"/>

  <!-- A host that offers to take what is finished never has to hold the whole result. -->
  <xsl:template name="lower-each">
    <xsl:param name="elements"/>
    <xsl:param name="path"/>
    <xsl:param name="use" select="/.."/>
    <xsl:for-each select="$elements">
      <xsl:apply-templates select=".">
        <xsl:with-param name="path" select="$path"/>
        <xsl:with-param name="use" select="$use"/>
      </xsl:apply-templates>
      <xsl:if test="$can-flush"><xsl:value-of select="host:flush()"/></xsl:if>
    </xsl:for-each>
  </xsl:template>

  <!-- The text of the context element, and its `do`, as code for a block. -->
  <xsl:template name="code">
    <xsl:param name="name" select="local-name()"/>
    <xsl:variable name="lang" select="(parent::*[self::m:fsm or self::m:state or self::m:parallel
        or self::m:final or self::m:invoke or self::m:transition[not(parent::m:petri)]]
        /ancestor-or-self::m:fsm[not(parent::m:state)][1]/@lang | @lang)[last()]"/>
    <xsl:if test="@do">
      <code name="{$name}" origin="{@origin}" part="do">
        <xsl:copy-of select="$lang"/>
        <xsl:value-of select="@do"/>
      </code>
    </xsl:if>
    <xsl:if test="normalize-space()">
      <code name="{$name}" origin="{@origin}">
        <xsl:copy-of select="$lang"/>
        <xsl:value-of select="."/>
      </code>
    </xsl:if>
  </xsl:template>

  <xsl:template name="scripts-to-do">
    <xsl:for-each select="m:script">
      <xsl:call-template name="code">
        <xsl:with-param name="name" select="'do'"/>
      </xsl:call-template>
    </xsl:for-each>
  </xsl:template>

  <!-- Tells the context element from others that would get the same id: nothing, -2, -3... -->
  <xsl:template name="twin-number">
    <xsl:param name="twins"/>
    <xsl:if test="$twins[2]">
      <xsl:variable name="self" select="."/>
      <xsl:for-each select="$twins">
        <xsl:if test="position() > 1 and count(. | $self) = 1">
          <xsl:value-of select="concat('-', position())"/>
        </xsl:if>
      </xsl:for-each>
    </xsl:if>
  </xsl:template>

  <!-- An arrow without an id is named after its ends, so that adding others leaves it alone. -->
  <xsl:key name="twins" match="*[@from][@to][not(@id)]"
           use="concat(../@origin, ' ', @from, ' ', @to)"/>

  <xsl:template name="arrow-id">
    <xsl:choose>
      <xsl:when test="@id"><xsl:value-of select="@id"/></xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="translate(concat(@from, '-', @to), '. &#9;&#10;&#13;', ':')"/>
        <xsl:call-template name="twin-number">
          <xsl:with-param name="twins" select="key('twins', concat(../@origin, ' ', @from, ' ', @to))"/>
        </xsl:call-template>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
