<?xml version="1.0" encoding="UTF-8"?>
<!-- SCXML to a machine of MXL whose code is JavaScript.

     The source has been completed by scxml/references.c: each <invoke> holds the charts that it can
     start, each in a <chart> with the `source` that selects it.

     A state is named by sc:id(node). That is host:name(), with its <scxml> as the scope. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:sc="urn:rube:scxml"
                xmlns:exsl="http://exslt.org/common" xmlns:host="urn:rube:host:1" xmlns="urn:rube:mxl:1"
                xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="geo exsl s sc str host">
  <xsl:include href="scxml-content.xsl"/>
  <xsl:include href="scxml-data.xsl"/>
  <xsl:include href="scxml-losses.xsl"/>
  <xsl:include href="scxml-geometry.xsl"/>
  <xsl:include href="geometry.xsl"/>

  <xsl:key name="state" match="s:state | s:parallel | s:final | s:history"
           use="concat(generate-id(ancestor::s:scxml[1]), ' ', @id)"/>
  <xsl:key name="states" match="s:state | s:parallel | s:final | s:history"
           use="generate-id(ancestor::s:scxml[1])"/>

  <xsl:template match="/">
    <mxl origin="{*/@rube-origin}">
      <xsl:for-each select="s:scxml">
        <xsl:if test="normalize-space(@name)">
          <xsl:attribute name="name"><xsl:value-of select="host:name('', @name)"/></xsl:attribute>
        </xsl:if>
        <xsl:apply-templates select="." mode="losses"/>
        <xsl:apply-templates select="."/>
        <xsl:call-template name="scene"/>
      </xsl:for-each>
    </mxl>
  </xsl:template>

  <!-- Names -->

  <func:function name="sc:scope">
    <func:result select="generate-id(ancestor-or-self::s:scxml[1])"/>
  </func:function>

  <func:function name="sc:id">
    <xsl:param name="state"/>
    <xsl:variable name="scope" select="generate-id($state/ancestor::s:scxml[1])"/>
    <xsl:choose>
      <xsl:when test="$state/@id"><func:result select="host:name($scope, $state/@id, 'state')"/></xsl:when>
      <xsl:otherwise><func:result select="host:name($scope, local-name($state), generate-id($state))"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- Those that a machine and its states have by themselves go first, and then those of the states. -->
  <xsl:template name="claim-names">
    <xsl:variable name="scope" select="sc:scope()"/>
    <xsl:for-each select="str:tokenize('state elapsed enter active')">
      <xsl:if test="host:name($scope, ., 'reserved')"/>
    </xsl:for-each>
    <xsl:for-each select="key('states', $scope)[@id]">
      <xsl:if test="sc:id(.)"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="identity">
    <xsl:variable name="id" select="sc:id(.)"/>
    <xsl:attribute name="id"><xsl:value-of select="$id"/></xsl:attribute>
    <xsl:if test="@id != $id">
      <xsl:attribute name="label"><xsl:value-of select="@id"/></xsl:attribute>
    </xsl:if>
    <xsl:attribute name="origin"><xsl:value-of select="@rube-origin"/></xsl:attribute>
  </xsl:template>

  <!-- The states that the context attribute names, as an attribute of the result. -->
  <xsl:template match="@*" mode="states">
    <xsl:param name="as"/>
    <xsl:variable name="list" select="."/>
    <xsl:variable name="scope" select="sc:scope()"/>
    <xsl:if test="normalize-space()">
      <xsl:attribute name="{$as}">
        <xsl:for-each select="str:tokenize(.)">
          <xsl:variable name="name" select="string()"/>
          <xsl:if test="position() > 1"><xsl:text> </xsl:text></xsl:if>
          <xsl:value-of select="host:name($scope, $name, 'state')"/>
          <xsl:for-each select="$list[not(key('state', concat($scope, ' ', $name)))]">
            <xsl:value-of select="host:error(., concat('there is no state with the id ', host:quoted($name)))"/>
          </xsl:for-each>
        </xsl:for-each>
      </xsl:attribute>
    </xsl:if>
  </xsl:template>

  <!-- The machine -->

  <xsl:template match="node()"/>

  <xsl:template match="s:scxml">
    <xsl:call-template name="claim-names"/>
    <xsl:call-template name="variables"/>
    <fsm lang="javascript" origin="{@rube-origin}">
      <xsl:if test="@name">
        <xsl:attribute name="label"><xsl:value-of select="@name"/></xsl:attribute>
      </xsl:if>
      <xsl:apply-templates select="(@initial | s:initial/s:transition/@target)[1]" mode="states">
        <xsl:with-param name="as" select="'initial'"/>
      </xsl:apply-templates>
      <xsl:call-template name="code">
        <xsl:with-param name="element" select="'script'"/>
        <xsl:with-param name="content" select="s:script | s:initial/s:transition/*"/>
        <xsl:with-param name="origin" select="(s:script | s:initial)/@rube-origin"/>
      </xsl:call-template>
      <xsl:apply-templates select="self::*[s:transition]" mode="wrapped"/>
      <xsl:apply-templates select="self::*[not(s:transition)]/*[not(self::s:initial)]"/>
    </fsm>
  </xsl:template>

  <!-- Several tools allow transitions of the chart itself. Those need a state around the others. -->
  <xsl:template match="s:scxml" mode="wrapped">
    <xsl:variable name="first" select="(s:state | s:parallel | s:final)[1]"/>
    <xsl:apply-templates select="$first[self::s:final]"/>
    <state id="{host:name(sc:scope(), 'chart', 'wrapper')}">
      <xsl:apply-templates select="s:state | s:parallel | s:transition"/>
    </state>
    <xsl:apply-templates select="s:final[count(. | $first) = 2]"/>
  </xsl:template>

  <xsl:template match="s:state | s:parallel | s:final | s:history">
    <xsl:element name="{local-name()}">
      <xsl:call-template name="identity"/>
      <xsl:copy-of select="self::s:history/@type"/>
      <xsl:apply-templates select="self::s:state[s:state or s:parallel or s:final]" mode="initial"/>
      <xsl:for-each select="s:donedata[*]">
        <xsl:attribute name="data"><xsl:call-template name="payload"/></xsl:attribute>
      </xsl:for-each>
      <xsl:call-template name="late-bindings"/>
      <xsl:apply-templates select="*"/>
    </xsl:element>
  </xsl:template>

  <!-- An <initial> with content becomes a history that remembers nothing. -->
  <xsl:template match="s:state" mode="initial">
    <xsl:choose>
      <xsl:when test="s:initial/s:transition/s:*">
        <xsl:attribute name="initial"><xsl:value-of select="sc:id(s:initial)"/></xsl:attribute>
      </xsl:when>
      <xsl:otherwise>
        <xsl:apply-templates select="(@initial | s:initial/s:transition/@target)[1]" mode="states">
          <xsl:with-param name="as" select="'initial'"/>
        </xsl:apply-templates>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="s:initial[s:transition/s:*]">
    <history id="{sc:id(.)}" type="none" origin="{@rube-origin}">
      <xsl:apply-templates select="s:transition"/>
    </history>
  </xsl:template>

  <xsl:template match="s:onentry | s:onexit">
    <xsl:call-template name="code">
      <xsl:with-param name="element" select="substring-after(local-name(), 'on')"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="s:transition">
    <transition origin="{@rube-origin}">
      <xsl:if test="normalize-space(@event)">
        <xsl:attribute name="on"><xsl:value-of select="normalize-space(@event)"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="normalize-space(@cond)">
        <xsl:attribute name="if"><xsl:value-of select="sc:expression(@cond)"/></xsl:attribute>
      </xsl:if>
      <xsl:apply-templates select="@target" mode="states">
        <xsl:with-param name="as" select="'to'"/>
      </xsl:apply-templates>
      <xsl:copy-of select="@type[. != 'external']"/>
      <xsl:if test="parent::s:scxml"><xsl:attribute name="type">internal</xsl:attribute></xsl:if>
      <xsl:call-template name="code">
        <xsl:with-param name="element" select="'script'"/>
      </xsl:call-template>
    </transition>
  </xsl:template>

  <!-- Invocations -->

  <xsl:template match="s:invoke">
    <xsl:variable name="scope" select="sc:scope()"/>
    <xsl:variable name="selector" select="(@srcexpr | s:content/@expr | @src[not(../s:chart)])[1]"/>
    <invoke id="{host:name($scope, 'invoke', generate-id())}" origin="{@rube-origin}">
      <xsl:for-each select="@id | @type[not(. = 'scxml' or . = 'http://www.w3.org/TR/scxml/')] | @typeexpr">
        <xsl:attribute name="{str:replace(substring(local-name(), 1, 4), 'id', 'name')}">
          <xsl:value-of select="sc:value(.)"/>
        </xsl:attribute>
      </xsl:for-each>
      <xsl:for-each select="@idlocation">
        <xsl:attribute name="idlocation"><xsl:value-of select="sc:expression(.)"/></xsl:attribute>
      </xsl:for-each>
      <xsl:for-each select="$selector">
        <xsl:attribute name="select"><xsl:value-of select="sc:value(.)"/></xsl:attribute>
      </xsl:for-each>
      <xsl:if test="normalize-space(@namelist) or s:param">
        <xsl:attribute name="data"><xsl:call-template name="parameters"/></xsl:attribute>
      </xsl:if>
      <xsl:copy-of select="@autoforward[. != 'false']"/>
      <xsl:apply-templates select="s:finalize"/>
      <xsl:for-each select="s:chart">
        <block id="{host:name($scope, (../@id[not($selector)] | @name)[1], generate-id())}"
               origin="{s:scxml/@rube-origin}">
          <xsl:copy-of select="@source[$selector]"/>
          <xsl:apply-templates select="s:scxml"/>
        </block>
      </xsl:for-each>
    </invoke>
  </xsl:template>

  <xsl:template match="s:finalize[*]">
    <xsl:call-template name="code">
      <xsl:with-param name="element" select="'finalize'"/>
    </xsl:call-template>
  </xsl:template>

  <!-- An empty one takes back the values that were passed by location. -->
  <xsl:template match="s:finalize[not(*)]">
    <xsl:variable name="updates">
      <xsl:for-each select="str:tokenize(../@namelist)">
        <xsl:value-of select="sc:update(., .)"/>
      </xsl:for-each>
      <xsl:for-each select="../s:param[@location]">
        <xsl:value-of select="sc:update(@name, @location)"/>
      </xsl:for-each>
    </xsl:variable>
    <xsl:if test="string($updates)">
      <finalize origin="{@rube-origin}"><xsl:value-of select="normalize-space($updates)"/></finalize>
    </xsl:if>
  </xsl:template>

  <func:function name="sc:update">
    <xsl:param name="name"/>
    <xsl:param name="location"/>
    <func:result select="concat('if (', host:quoted($name), ' in Object(_event.data)) { ',
        host:expression($location, '_x.'), ' = _event.data[', host:quoted($name), ']; } ')"/>
  </func:function>
</xsl:stylesheet>
