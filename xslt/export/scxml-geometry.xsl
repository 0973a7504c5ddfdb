<?xml version="1.0" encoding="UTF-8"?>
<!-- The positions in the model's diagram, as Qt Creator writes them. A part of scxml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:m="urn:rube:mxl:1" xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="math m geo">

  <xsl:variable name="qt" select="'http://www.qt.io/2015/02/scxml-ext'"/>

  <!-- In pixels, from a list of points in the diagram of `item`. An axis is 1 for x, and 2 for y. -->
  <func:function name="geo:pixels">
    <xsl:param name="item"/>
    <xsl:param name="number"/>
    <xsl:param name="axis"/>
    <xsl:variable name="first" select="$item/../../m:diagram[string(@of) = string($item/../@of)][1]"/>
    <xsl:choose>
      <xsl:when test="not($item)"><func:result select="0"/></xsl:when>
      <xsl:when test="$axis = 2"><func:result select="geo:scale($first) * geo:y($item, $number)"/></xsl:when>
      <xsl:otherwise><func:result select="geo:scale($item/..) * $number"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <func:function name="geo:at">
    <xsl:param name="node"/>
    <xsl:param name="axis"/>
    <func:result select="geo:pixels($node, geo:numbers($node/@at)[$axis], $axis)"/>
  </func:function>

  <!-- Qt needs a size, so a state without one gets that of its symbol. -->
  <func:function name="geo:extent">
    <xsl:param name="state"/>
    <xsl:param name="axis"/>
    <xsl:variable name="node" select="geo:node($state)"/>
    <xsl:choose>
      <xsl:when test="$node/@size"><func:result select="geo:scale($node/..) * geo:numbers($node/@size)[$axis]"/></xsl:when>
      <xsl:when test="$state/self::m:final or $state/self::m:history"><func:result select="40"/></xsl:when>
      <xsl:otherwise><func:result select="44 + 40 * ($axis = 1)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <func:function name="geo:pair">
    <xsl:param name="x"/>
    <xsl:param name="y"/>
    <func:result select="concat(round(100 * $x) div 100 + 0, ';', round(100 * $y) div 100 + 0)"/>
  </func:function>

  <!-- Qt Creator lays a chart out anew unless it names a version. This is the editor's first. -->
  <xsl:template name="editor-version">
    <xsl:if test="descendant::*[@id][geo:node(.)]">
      <xsl:attribute name="qt:editorversion" namespace="{$qt}">4.2.0</xsl:attribute>
    </xsl:if>
  </xsl:template>

  <!-- Of a chart or a state. Its point is its middle, from that of the nearest state around it. -->
  <xsl:template match="*" mode="editorinfo">
    <xsl:variable name="node" select="geo:node(.)"/>
    <xsl:variable name="outer" select="geo:node(ancestor::*[@id][geo:node(.)][1])"/>
    <xsl:variable name="base" select="$node | $outer[not($node)]"/>
    <xsl:variable name="first" select="geo:node((. | m:fsm)/*[@id][geo:node(.)/@start][1])"/>
    <xsl:variable name="size" select="geo:pair(geo:extent(., 1), geo:extent(., 2))"/>
    <xsl:if test="$node or $first">
      <xsl:element name="qt:editorinfo" namespace="{$qt}">
        <xsl:if test="$node">
          <xsl:attribute name="geometry">
            <xsl:value-of select="concat(
                geo:pair(geo:at($node, 1) - geo:at($outer, 1), geo:at($node, 2) - geo:at($outer, 2)), ';',
                geo:pair(geo:extent(., 1) div -2, geo:extent(., 2) div -2), ';', $size)"/>
          </xsl:attribute>
        </xsl:if>
        <xsl:for-each select="$first">
          <xsl:variable name="start" select="geo:numbers(@start)"/>
          <xsl:attribute name="initialGeometry">
            <xsl:value-of select="concat(geo:pair(geo:pixels(., $start[1], 1) - geo:at($base, 1),
                                                  geo:pixels(., $start[2], 2) - geo:at($base, 2)),
                                         ';-20;-20;40;40')"/>
          </xsl:attribute>
        </xsl:for-each>
      </xsl:element>
    </xsl:if>
  </xsl:template>

  <!-- Where a point of a route is in a state, in percent of its box; '' if it is outside. -->
  <func:function name="geo:factors">
    <xsl:param name="state"/>
    <xsl:param name="route"/>
    <xsl:param name="x"/>
    <xsl:variable name="node" select="geo:node($state)"/>
    <xsl:variable name="across" select="(geo:pixels($route, $x, 1) - geo:at($node, 1)) div geo:extent($state, 1)"/>
    <xsl:variable name="down" select="(geo:pixels($route, $x/following-sibling::*[1], 2) - geo:at($node, 2))
                                      div geo:extent($state, 2)"/>
    <func:result select="substring(geo:pair(50 + 100 * $across, 50 + 100 * $down),
                                   1 div ($node and math:abs($across) &lt; 0.501 and math:abs($down) &lt; 0.501))"/>
  </func:function>

  <!-- The points of a transition start from where it leaves its state. -->
  <xsl:template match="m:transition" mode="editorinfo">
    <xsl:variable name="chart" select="generate-id(ancestor::m:fsm[not(parent::m:state)][1])"/>
    <xsl:variable name="name" select="(../@id | @from)[last()]"/>
    <xsl:variable name="from" select="key('state', concat($chart, ' ', $name))"/>
    <xsl:variable name="to" select="key('state', concat($chart, ' ', @to))"/>
    <xsl:variable name="parallel" select="key('leaving', concat($chart, ' ', $name))
                                             [@to = current()/@to or not(@to) and $name = current()/@to]"/>
    <xsl:for-each select="geo:route(., $name, $parallel)[geo:node($from)][normalize-space(@via) or @shift]">
      <xsl:variable name="route" select="."/>
      <xsl:variable name="xs" select="geo:numbers(@via)[position() mod 2 = 1]"/>
      <xsl:variable name="start" select="geo:factors($from, ., $xs[1])"/>
      <xsl:variable name="end" select="geo:factors($to, ., $xs[last()][position() + count($xs) > 2 or not($start)])"/>
      <xsl:variable name="x" select="geo:pixels(self::*[$start], $xs[1], 1) + geo:at(geo:node($from)[not($start)], 1)"/>
      <xsl:variable name="y" select="geo:pixels(self::*[$start], $xs[1]/following-sibling::*[1], 2) +
                                     geo:at(geo:node($from)[not($start)], 2)"/>
      <xsl:variable name="bends" select="$xs[(position() > 1 or not($start)) and (position() &lt; last() or not($end))]"/>
      <xsl:element name="qt:editorinfo" namespace="{$qt}">
        <xsl:if test="$start"><xsl:attribute name="startTargetFactors"><xsl:value-of select="$start"/></xsl:attribute></xsl:if>
        <xsl:if test="$end"><xsl:attribute name="endTargetFactors"><xsl:value-of select="$end"/></xsl:attribute></xsl:if>
        <xsl:if test="$bends">
          <xsl:attribute name="localGeometry">
            <xsl:for-each select="$bends">
              <xsl:value-of select="concat(substring(';', 1, position() > 1), geo:pair(
                  geo:pixels($route, ., 1) - $x, geo:pixels($route, following-sibling::*[1], 2) - $y))"/>
            </xsl:for-each>
          </xsl:attribute>
        </xsl:if>
        <xsl:if test="@shift">
          <xsl:variable name="shift" select="geo:numbers(@shift)"/>
          <xsl:attribute name="movePoint">
            <xsl:value-of select="geo:pair(geo:scale(..) * $shift[1], geo:scale(..) * $shift[2])"/>
          </xsl:attribute>
        </xsl:if>
      </xsl:element>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
