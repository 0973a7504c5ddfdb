<?xml version="1.0" encoding="UTF-8"?>
<!-- An FMU is a scope with the ports and parameters of its interface, and a block that ties each of
     those to a variable of the FMU. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:key name="fmu-set" match="m:fmu/m:set" use="concat(../@origin, ' ', @name)"/>

  <xsl:template match="m:fmu">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="fmu">
      <xsl:copy-of select="m:interface/@*[not(namespace-uri())]"/>
      <xsl:copy-of select="@href | @step | @log | @label | @origin"/>
      <xsl:for-each select="m:interface/m:variable[@role = 'input' or @role = 'output']">
        <port id="{@name}" dir="{substring-before(@role, 'put')}">
          <xsl:copy-of select="@type | @origin"/>
        </port>
      </xsl:for-each>
    </block>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="m:interface/m:variable"/>
      <xsl:with-param name="path" select="concat($path, @id, '.')"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:interface/m:variable">
    <xsl:param name="path"/>
    <xsl:if test="@role != 'input' and @role != 'output'">
      <xsl:variable name="set" select="key('fmu-set', concat(../../@origin, ' ', @name))"/>
      <block id="{$path}{@name}" kind="param" value="{@start}" origin="{@origin}">
        <xsl:if test="$set">
          <xsl:copy-of select="$set/@value | $set/@origin"/>
          <xsl:attribute name="set">true</xsl:attribute>
        </xsl:if>
      </block>
    </xsl:if>
    <xsl:if test="@role != 'start'">
      <block id="{$path}({@name})" kind="fmu-variable">
        <xsl:copy-of select="@*[name() != 'type' and not(namespace-uri())]"/>
      </block>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
