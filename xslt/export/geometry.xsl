<?xml version="1.0" encoding="UTF-8"?>
<!-- Finding what the model's diagrams say of its elements, for the formats that keep positions. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:exsl="http://exslt.org/common" xmlns:math="http://exslt.org/math"
                xmlns:m="urn:rube:mxl:1" xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="str exsl math m geo">

  <xsl:key name="geo:node" match="m:diagram/m:node[@at]" use="concat(../@of, ' ', @element)"/>
  <xsl:key name="geo:routes" match="m:diagram/m:route" use="concat(../@of, ' ', @from, ' ', @to)"/>
  <xsl:key name="geo:diagrams" match="m:diagram" use="string(@of)"/>

  <!-- The path of the innermost block that is or holds an element; '' for the model. -->
  <func:function name="geo:scope">
    <xsl:param name="element"/>
    <xsl:variable name="path">
      <xsl:for-each select="$element/ancestor-or-self::m:block"><xsl:value-of select="concat('.', @id)"/></xsl:for-each>
    </xsl:variable>
    <func:result select="substring($path, 2)"/>
  </func:function>

  <func:function name="geo:node">
    <xsl:param name="element"/>
    <func:result select="key('geo:node', concat(geo:scope($element), ' ', $element/@id))[1]"/>
  </func:function>

  <!-- The route of an arrow, which is one of `parallel`: all the arrows between its ends. -->
  <func:function name="geo:route">
    <xsl:param name="arrow"/>
    <xsl:param name="from"/>
    <xsl:param name="parallel"/>
    <xsl:variable name="number">
      <xsl:for-each select="$parallel">
        <xsl:if test="generate-id() = generate-id($arrow)"><xsl:value-of select="position()"/></xsl:if>
      </xsl:for-each>
    </xsl:variable>
    <func:result select="key('geo:routes', concat(geo:scope($arrow), ' ', $from, ' ', $arrow/@to))
                            [number($number)]"/>
  </func:function>

  <!-- Whether a scene says only where the model's own elements stand. -->
  <func:function name="geo:only-arranges">
    <xsl:param name="scene"/>
    <func:result select="$scene/m:diagram and not($scene/@*[name() != 'origin'] or
                                                  $scene/*[not(self::m:diagram)])"/>
  </func:function>

  <!-- ==== The diagrams of a scope as one ==== -->

  <xsl:variable name="geo:gap" select="120"/>

  <!-- For each diagram, its top and the height that it takes, in pixels. -->
  <xsl:variable name="geo:extents">
    <xsl:for-each select="/m:mxl/m:scene/m:diagram[key('geo:diagrams', string(@of))[2]]">
      <xsl:variable name="all">
        <xsl:for-each select="*/@at | */@via"><xsl:value-of select="concat(., ' ')"/></xsl:for-each>
      </xsl:variable>
      <xsl:variable name="y" select="geo:numbers($all)[position() mod 2 = 0]"/>
      <xsl:if test="$y">
        <extent xmlns="" diagram="{generate-id()}" of="{@of}" top="{geo:scale(.) * math:min($y)}"
                height="{geo:scale(.) * (math:max($y) - math:min($y)) + $geo:gap}"/>
      </xsl:if>
    </xsl:for-each>
  </xsl:variable>

  <!-- A length in the diagram of `item`, in the units of the first diagram of its scope. -->
  <func:function name="geo:length">
    <xsl:param name="item"/>
    <xsl:param name="length"/>
    <xsl:variable name="first" select="$item/../../m:diagram[string(@of) = string($item/../@of)][1]"/>
    <func:result select="round(100 * $length * geo:scale($item/..) div geo:scale($first)) div 100 + 0"/>
  </func:function>

  <func:function name="geo:y">
    <xsl:param name="item"/>
    <xsl:param name="y"/>
    <xsl:variable name="own" select="exsl:node-set($geo:extents)/*[@diagram = generate-id($item/..)]"/>
    <xsl:variable name="above" select="$own/preceding-sibling::*[@of = $own/@of]"/>
    <xsl:variable name="drop" select="sum($above/@height | $above[1]/@top) - sum($own[$above]/@top)"/>
    <func:result select="geo:length($item, $y + $drop div geo:scale($item/..))"/>
  </func:function>
</xsl:stylesheet>
