<?xml version="1.0" encoding="UTF-8"?>
<!-- XMILE without namespaces. The standard and its drafts each have their own, so whichever the
     root has is taken as XMILE's. What a vendor adds gets the prefix `vendor-`. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template match="*">
    <xsl:element name="{local-name()}"><xsl:apply-templates select="@* | node()"/></xsl:element>
  </xsl:template>

  <xsl:template match="@*"><xsl:copy/></xsl:template>

  <!-- A prefix that was never declared is part of the local name. -->
  <xsl:template match="*[contains(local-name(), ':')]" priority="1">
    <xsl:element name="vendor-{translate(substring-after(local-name(), ':'), ':', '-')}">
      <xsl:apply-templates select="@* | node()"/>
    </xsl:element>
  </xsl:template>

  <xsl:template match="*[namespace-uri() and namespace-uri() != namespace-uri(/*)]">
    <xsl:element name="vendor-{local-name()}">
      <xsl:apply-templates select="@* | node()"/>
    </xsl:element>
  </xsl:template>

  <xsl:template match="@*[contains(name(), ':')]">
    <xsl:attribute name="vendor-{translate(substring-after(name(), ':'), ':', '-')}">
      <xsl:value-of select="."/>
    </xsl:attribute>
  </xsl:template>
</xsl:stylesheet>
