<?xml version="1.0" encoding="UTF-8"?>
<!-- Points for a <diagram>. A position that cannot be read is no reason to refuse a model: the
     element is then placed automatically. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="geo">

  <!-- Some editors write the decimal comma of their locale. -->
  <func:function name="geo:number">
    <xsl:param name="text"/>
    <func:result select="number(translate($text, ',+', '.'))"/>
  </func:function>

  <!-- 'x y', or '' unless both are numbers within reach. -->
  <func:function name="geo:point">
    <xsl:param name="x"/>
    <xsl:param name="y"/>
    <xsl:variable name="a" select="round(100 * geo:number($x)) div 100 + 0"/>
    <xsl:variable name="b" select="round(100 * geo:number($y)) div 100 + 0"/>
    <func:result select="substring(concat($a, ' ', $b), 1 div ($a * $a + $b * $b &lt; 10000000000))"/>
  </func:function>

  <func:function name="geo:size">
    <xsl:param name="width"/>
    <xsl:param name="height"/>
    <func:result select="substring(geo:point($width, $height),
                                   1 div (geo:number($width) >= 1 and geo:number($height) >= 1))"/>
  </func:function>

  <!-- One point of a list. -->
  <xsl:template name="geo:item">
    <xsl:param name="point"/>
    <xsl:if test="$point"><xsl:value-of select="concat(', ', $point)"/></xsl:if>
  </xsl:template>

  <func:function name="geo:list">
    <xsl:param name="items"/>
    <func:result select="substring($items, 3)"/>
  </func:function>

  <!-- An attribute, unless its value is empty. -->
  <xsl:template name="geo:attribute">
    <xsl:param name="name"/>
    <xsl:param name="value"/>
    <xsl:if test="string($value)">
      <xsl:attribute name="{$name}"><xsl:value-of select="$value"/></xsl:attribute>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
