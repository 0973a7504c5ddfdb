<?xml version="1.0" encoding="UTF-8"?>
<!-- The data model of SCXML, and the values that elements give: as expressions of JavaScript. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:sc="urn:rube:scxml"
                xmlns:host="urn:rube:host:1" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="s sc str host">

  <xsl:key name="data" match="s:data" use="generate-id(ancestor::s:scxml[1])"/>
  <xsl:key name="datum" match="s:data" use="concat(generate-id(ancestor::s:scxml[1]), ' ', @id)"/>

  <!-- What goes before our functions: '_x.' if the chart has a use of its own for their names. -->
  <xsl:variable name="x" select="host:prefix(/*)"/>

  <func:function name="sc:expression">
    <xsl:param name="attribute"/>
    <func:result select="host:expression($attribute, $x)"/>
  </func:function>

  <!-- Of an attribute that is text, or its twin that ends in "expr". -->
  <func:function name="sc:value">
    <xsl:param name="attribute"/>
    <xsl:choose>
      <xsl:when test="contains(local-name($attribute), 'expr')">
        <func:result select="sc:expression($attribute)"/>
      </xsl:when>
      <xsl:otherwise><func:result select="host:quoted($attribute)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- Of a <data>, an <assign> or a <content>; '' if it has none. -->
  <func:function name="sc:content">
    <xsl:param name="element"/>
    <xsl:choose>
      <xsl:when test="$element/@expr"><func:result select="sc:expression($element/@expr)"/></xsl:when>
      <xsl:otherwise><func:result select="host:content($element, $x)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- The `namelist` and the <param>s of the context, as an object. -->
  <xsl:template name="parameters">
    <xsl:variable name="holder" select="."/>
    <xsl:variable name="names" select="str:tokenize(@namelist)"/>
    <xsl:text>{</xsl:text>
    <xsl:for-each select="$names">
      <xsl:if test="position() > 1">, </xsl:if>
      <xsl:value-of select="concat(host:key(.), ': ', host:expression($holder/@namelist, $x, .))"/>
    </xsl:for-each>
    <xsl:for-each select="s:param">
      <xsl:if test="$names or position() > 1">, </xsl:if>
      <xsl:value-of select="concat(host:key(@name), ': ')"/>
      <xsl:choose>
        <xsl:when test="@expr or @location"><xsl:value-of select="sc:expression(@expr | @location)"/></xsl:when>
        <xsl:otherwise>undefined</xsl:otherwise>
      </xsl:choose>
    </xsl:for-each>
    <xsl:text>}</xsl:text>
  </xsl:template>

  <!-- The data of the event that a <send> or a <donedata> makes. -->
  <xsl:template name="payload">
    <xsl:choose>
      <xsl:when test="s:content">
        <xsl:variable name="value" select="sc:content(s:content[1])"/>
        <xsl:value-of select="concat($value, substring('undefined', 1 div not($value)))"/>
      </xsl:when>
      <xsl:otherwise><xsl:call-template name="parameters"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- Variables -->

  <func:function name="sc:is-late">
    <xsl:param name="data"/>
    <func:result select="$data/ancestor::s:scxml[1]/@binding = 'late' and not($data/../parent::s:scxml)
                         and ($data/@expr or $data/* or normalize-space($data))"/>
  </func:function>

  <!-- The variable that says whether a late one has been given its value. -->
  <func:function name="sc:flag">
    <func:result select="host:name(sc:scope(), concat(@id, ' is bound'), generate-id())"/>
  </func:function>

  <xsl:template name="variables">
    <xsl:for-each select="key('data', sc:scope())">
      <xsl:variable name="name" select="host:name(sc:scope(), @id, 'data')"/>
      <xsl:variable name="is-late" select="sc:is-late(.)"/>
      <var name="{$name}" lang="javascript" origin="{@rube-origin}">
        <xsl:if test="@id != $name">
          <xsl:attribute name="label"><xsl:value-of select="@id"/></xsl:attribute>
        </xsl:if>
        <xsl:variable name="value"><xsl:if test="not($is-late)"><xsl:value-of select="sc:content(.)"/></xsl:if></xsl:variable>
        <xsl:if test="string($value)">
          <xsl:attribute name="value"><xsl:value-of select="$value"/></xsl:attribute>
        </xsl:if>
      </var>
      <xsl:if test="$is-late">
        <var name="{sc:flag()}" lang="javascript"/>
      </xsl:if>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="late-bindings">
    <xsl:for-each select="s:datamodel/s:data[sc:is-late(.)]">
      <entry origin="{@rube-origin}">
        <xsl:value-of select="concat('if (!', sc:flag(), ') { ', sc:flag(), ' = true; ',
                                     sc:assignment(@id, sc:content(.)), ' }')"/>
      </entry>
    </xsl:for-each>
  </xsl:template>

  <!-- JavaScript would make a variable that has not been declared, where SCXML wants an error. -->
  <func:function name="sc:assignment">
    <xsl:param name="location"/>
    <xsl:param name="value"/>
    <xsl:variable name="name" select="normalize-space($location)"/>
    <xsl:variable name="is-name" select="host:key($name) = $name"/>
    <xsl:variable name="is-declared" select="key('datum', concat(sc:scope(), ' ', $name))"/>
    <xsl:choose>
      <xsl:when test="($is-name and not($is-declared)) or ($is-declared and not($is-name))">
        <func:result select="concat($x, 'assign(', host:quoted($name), ', ', $value, ');')"/>
      </xsl:when>
      <xsl:otherwise><func:result select="concat(sc:expression($location), ' = ', $value, ';')"/></xsl:otherwise>
    </xsl:choose>
  </func:function>
</xsl:stylesheet>
