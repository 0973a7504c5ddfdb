<?xml version="1.0" encoding="UTF-8"?>
<!-- XMILE without namespaces. The standard and its drafts each have their own, so whichever the
     root has is taken as XMILE's. What a vendor adds gets the prefix `vendor-`. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:variable name="own" select="namespace-uri(/*)"/>

  <!-- A prefix that was never declared is part of the local name. -->
  <xsl:template match="*">
    <xsl:variable name="name">
      <xsl:choose>
        <xsl:when test="contains(local-name(), ':')">
          <xsl:value-of select="concat('vendor-', substring-after(local-name(), ':'))"/>
        </xsl:when>
        <xsl:when test="namespace-uri() and namespace-uri() != $own">
          <xsl:value-of select="concat('vendor-', local-name())"/>
        </xsl:when>
        <xsl:otherwise><xsl:value-of select="local-name()"/></xsl:otherwise>
      </xsl:choose>
    </xsl:variable>
    <xsl:element name="{translate($name, ':', '-')}">
      <xsl:copy-of select="@*[not(contains(name(), ':'))]"/>
      <xsl:for-each select="@*[contains(name(), ':')]">
        <xsl:attribute name="vendor-{translate(substring-after(name(), ':'), ':', '-')}">
          <xsl:value-of select="."/>
        </xsl:attribute>
      </xsl:for-each>
      <xsl:apply-templates/>
    </xsl:element>
  </xsl:template>
</xsl:stylesheet>
