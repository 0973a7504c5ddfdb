<?xml version="1.0" encoding="UTF-8"?>
<!-- Lists a model's parameters as CSV: rube convert MODEL with this stylesheet and -o txt:FILE. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:str="http://exslt.org/strings">
  <xsl:output method="text" encoding="UTF-8"/>

  <xsl:template match="/">
    <xsl:text>parameter,value&#10;</xsl:text>
    <xsl:apply-templates select="//m:param"/>
  </xsl:template>

  <xsl:template match="m:param">
    <xsl:variable name="quote">"</xsl:variable>
    <xsl:for-each select="ancestor::m:block | ancestor::m:component">
      <xsl:value-of select="concat(@id, '.')"/>
    </xsl:for-each>
    <xsl:value-of select="concat(@name, ',', $quote,
                                 str:replace(@value, $quote, concat($quote, $quote)), $quote, '&#10;')"/>
  </xsl:template>
</xsl:stylesheet>
