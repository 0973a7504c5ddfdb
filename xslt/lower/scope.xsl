<?xml version="1.0" encoding="UTF-8"?>
<!-- Scopes, components, declarations and scripts: what all formalisms share. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:key name="component" match="m:component" use="@id"/>
  <xsl:key name="member" match="m:component/*[@name or @id]" use="concat(../@id, ' ', @name, @id)"/>
  <xsl:key name="member" match="m:component/*[not(@name or @id)]"
           use="concat(../@id, ' (', local-name(), ')')"/>

  <!-- The context element as a scope, with the content of its component if it is a use. -->
  <xsl:template name="scope">
    <xsl:param name="id"/>
    <xsl:variable name="body" select="key('component', @component)[1] | self::*[not(@component)]"/>
    <xsl:variable name="bases" select="key('component', $body/m:inherit/@component)"/>
    <xsl:variable name="path">
      <xsl:if test="$id"><xsl:value-of select="concat($id, '.')"/></xsl:if>
    </xsl:variable>
    <block id="{$id}" kind="scope">
      <xsl:copy-of select="$bases/@mode"/>
      <xsl:copy-of select="$body/@mode"/>
      <xsl:copy-of select="@component | @mode | @label | @origin"/>
      <xsl:copy-of select="$body/@home"/>
      <xsl:if test="@component and not($body/@home)">
        <xsl:attribute name="outer"/>
      </xsl:if>
      <xsl:if test="($body | $bases)/@model">
        <xsl:attribute name="models">
          <xsl:for-each select="($body | $bases)/@model">
            <xsl:value-of select="concat(substring(' ', 1, position() - 1), .)"/>
          </xsl:for-each>
        </xsl:attribute>
      </xsl:if>
      <xsl:if test="@count">
        <xsl:attribute name="instances"><xsl:value-of select="@count"/></xsl:attribute>
      </xsl:if>
      <xsl:apply-templates select="$body/*" mode="port"/>
    </block>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="$body/m:inherit"/>
      <xsl:with-param name="path" select="string($path)"/>
      <xsl:with-param name="use" select="self::m:use"/>
    </xsl:call-template>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="$body/*[not(self::m:inherit)]"/>
      <xsl:with-param name="path" select="string($path)"/>
      <xsl:with-param name="use" select="self::m:use"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:inherit">
    <xsl:param name="path"/>
    <xsl:param name="use"/>
    <xsl:apply-templates select="key('member', concat(@component, ' ', @member))">
      <xsl:with-param name="path" select="$path"/>
      <xsl:with-param name="use" select="$use"/>
      <xsl:with-param name="suffix" select="@suffix"/>
    </xsl:apply-templates>
  </xsl:template>

  <xsl:template match="*" mode="port"/>

  <xsl:template match="m:inherit" mode="port">
    <xsl:apply-templates select="key('member', concat(@component, ' ', @member))" mode="port"/>
  </xsl:template>

  <xsl:template match="m:input | m:output" mode="port">
    <port id="{@id}" dir="{substring-before(local-name(), 'put')}">
      <xsl:copy-of select="@type | @value | @label | @origin"/>
    </port>
  </xsl:template>

  <xsl:template match="m:param | m:var">
    <xsl:param name="path"/>
    <xsl:param name="use"/>
    <xsl:variable name="set" select="$use/m:set[@name = current()/@name]"/>
    <block id="{$path}{@name}" kind="{local-name()}">
      <xsl:if test="@lang = 'javascript'">
        <xsl:attribute name="kind">javascript-var</xsl:attribute>
      </xsl:if>
      <xsl:copy-of select="@size | @value | @private | @label | @origin"/>
      <xsl:if test="$set">
        <xsl:copy-of select="$set/@value | $set/@origin"/>
        <xsl:attribute name="set">true</xsl:attribute>
      </xsl:if>
    </block>
  </xsl:template>

  <xsl:template match="m:enum">
    <xsl:param name="path"/>
    <block id="{$path}{@name}" kind="enum">
      <xsl:copy-of select="@values | @label | @origin"/>
    </block>
  </xsl:template>

  <xsl:template match="m:function">
    <xsl:param name="path"/>
    <xsl:param name="suffix"/>
    <block id="{$path}{@name}{$suffix}" kind="function">
      <xsl:copy-of select="@params | @returns | @label | @origin"/>
      <xsl:call-template name="code">
        <xsl:with-param name="name" select="'body'"/>
      </xsl:call-template>
    </block>
  </xsl:template>

  <xsl:template match="m:script">
    <xsl:param name="path"/>
    <block id="{$path}(script)" kind="script" origin="{@origin}">
      <xsl:call-template name="code"/>
    </block>
  </xsl:template>
</xsl:stylesheet>
