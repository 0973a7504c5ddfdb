<?xml version="1.0" encoding="UTF-8"?>
<!-- The positions in the model's diagrams as the graphics of a net. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:m="urn:rube:mxl:1"
                xmlns:geo="urn:rube:geometry" xmlns="http://www.pnml.org/version-2009/grammar/pnml"
                extension-element-prefixes="func" exclude-result-prefixes="m geo">

  <xsl:template match="m:scene[geo:only-arranges(.)][not(*/m:sign or */m:arrow)]" mode="losses"/>

  <xsl:template name="scale">
    <xsl:for-each select="key('geo:diagrams', geo:scope(.))[1]">
      <property key="scale"><xsl:value-of select="geo:scale(.)"/></property>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="m:place | m:transition" mode="graphics">
    <xsl:for-each select="geo:node(.)">
      <xsl:variable name="at" select="geo:numbers(@at)"/>
      <xsl:variable name="size" select="geo:numbers(@size)"/>
      <graphics>
        <position x="{geo:length(., $at[1])}" y="{geo:y(., $at[2])}"/>
        <xsl:if test="$size"><dimension x="{geo:length(., $size[1])}" y="{geo:length(., $size[2])}"/></xsl:if>
      </graphics>
      <xsl:if test="@turned = 'true'">
        <toolspecific tool="rube" version="1"><property key="turned">true</property></toolspecific>
      </xsl:if>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="*" mode="name-graphics"/>

  <xsl:template match="m:place | m:transition" mode="name-graphics">
    <xsl:for-each select="geo:node(.)/@side">
      <graphics>
        <offset x="{40 * (. = 'right') - 40 * (. = 'left')}" y="{28 * (. = 'bottom') - 28 * (. = 'top')}"/>
      </graphics>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="m:arc" mode="graphics">
    <xsl:variable name="parallel" select="key('arcs', concat(../../@origin, ' ', @from, ' ', @to))"/>
    <xsl:for-each select="geo:route(., @from, $parallel)[normalize-space(@via)]">
      <xsl:variable name="route" select="."/>
      <graphics>
        <xsl:for-each select="geo:numbers(@via)[position() mod 2 = 1]">
          <position x="{geo:length($route, .)}" y="{geo:y($route, following-sibling::*[1])}"/>
        </xsl:for-each>
        <xsl:if test="@curved = 'true'"><line shape="curve"/></xsl:if>
      </graphics>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
