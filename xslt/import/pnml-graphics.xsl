<?xml version="1.0" encoding="UTF-8"?>
<!-- The graphics of a net as a scene, with a diagram for each page. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:geo="urn:rube:geometry"
                xmlns:pn="urn:rube:pnml" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="geo pn">

  <xsl:key name="parallel-arcs" match="arc"
           use="concat(../@rube-origin, ' ', @source, ' ', @target)"/>

  <!-- In pixels: our places, and those of most editors. -->
  <xsl:variable name="our-diameter" select="42"/>
  <xsl:variable name="usual-diameter" select="30"/>
  <!-- PIPE gives the corner of a node, but the true points of an arc. -->
  <xsl:variable name="pipe-inset" select="11"/>

  <func:function name="pn:position">
    <xsl:param name="node"/>
    <func:result select="geo:point($node/graphics/position/@x, $node/graphics/position/@y)"/>
  </func:function>

  <!-- A net that was never drawn may still have positions, all the same. -->
  <func:function name="pn:is-drawn">
    <xsl:param name="page"/>
    <xsl:variable name="placed" select="$page/*[self::place or self::transition][pn:position(.)]"/>
    <xsl:variable name="first" select="pn:position($placed[1])"/>
    <func:result select="count($placed) = 1 or boolean($placed[pn:position(.) != $first])"/>
  </func:function>

  <xsl:template name="scene">
    <xsl:variable name="pages"
                  select="$nets/descendant-or-self::*[self::net or self::page][pn:is-drawn(.)]"/>
    <xsl:if test="$pages">
      <scene><xsl:apply-templates select="$pages" mode="diagram"/></scene>
    </xsl:if>
  </xsl:template>

  <xsl:template match="net | page" mode="diagram">
    <xsl:variable name="net" select="ancestor-or-self::net"/>
    <diagram origin="{@rube-origin}">
      <xsl:if test="$nets[2]">
        <xsl:attribute name="of"><xsl:value-of select="pn:id($net)"/></xsl:attribute>
      </xsl:if>
      <xsl:attribute name="scale"><xsl:value-of select="pn:scale($net)"/></xsl:attribute>
      <xsl:apply-templates select="*[self::place or self::transition][pn:position(.)]" mode="diagram"/>
      <xsl:apply-templates select="arc[not(pn:own(., 'gives-back'))]" mode="diagram"/>
    </diagram>
  </xsl:template>

  <!-- It makes the editor's places as large as ours, within reason. -->
  <func:function name="pn:scale">
    <xsl:param name="net"/>
    <xsl:variable name="own" select="number(pn:own($net, 'scale'))"/>
    <xsl:variable name="drawn" select="geo:number($net/descendant::place[1]/graphics/dimension/@x)"/>
    <xsl:choose>
      <xsl:when test="$own >= 0.001 and $own &lt;= 5"><func:result select="$own"/></xsl:when>
      <xsl:when test="not($drawn >= 1)"><func:result select="$our-diameter div $usual-diameter"/></xsl:when>
      <xsl:when test="$drawn >= $our-diameter"><func:result select="1"/></xsl:when>
      <xsl:when test="2 * $drawn &lt; $our-diameter"><func:result select="2"/></xsl:when>
      <xsl:otherwise><func:result select="round(100 * $our-diameter div $drawn) div 100"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <xsl:template match="place | transition" mode="diagram">
    <xsl:variable name="tool" select="toolspecific[@tool = 'Petri.NET']"/>
    <xsl:variable name="angle" select="pn:text(orientation) mod 180"/>
    <node element="{pn:id(.)}" at="{pn:position(.)}" origin="{@rube-origin}">
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'size'"/>
        <xsl:with-param name="value" select="geo:size(graphics/dimension/@x, graphics/dimension/@y)"/>
      </xsl:call-template>
      <xsl:if test="($angle > 45 and $angle &lt; 135) or $tool/orientation = 'Horizontal' or
                    pn:own(., 'turned')">
        <xsl:attribute name="turned">true</xsl:attribute>
      </xsl:if>
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'side'"/>
        <xsl:with-param name="value">
          <xsl:apply-templates mode="side"
                               select="(name[text]/graphics/offset | $tool/textalign)[last()]"/>
        </xsl:with-param>
      </xsl:call-template>
    </node>
  </xsl:template>

  <!-- Our letters are not the editor's, so an offset only says on which side the name is. -->
  <xsl:template match="offset" mode="side">
    <xsl:variable name="x" select="geo:number(@x)"/>
    <xsl:variable name="y" select="geo:number(@y)"/>
    <xsl:choose>
      <xsl:when test="not($x * $x + $y * $y > 100)"/>
      <xsl:when test="$x * $x > 4 * $y * $y and $x > 0">right</xsl:when>
      <xsl:when test="$x * $x > 4 * $y * $y">left</xsl:when>
      <xsl:when test="$y > 0">bottom</xsl:when>
      <xsl:otherwise>top</xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- 'Bottom' is what Petri.NET writes if the author has not chosen. -->
  <xsl:template match="textalign" mode="side">
    <xsl:value-of select="pn:lower(self::*[. = 'Top' or . = 'Left' or . = 'Right'])"/>
  </xsl:template>

  <func:function name="pn:bends">
    <xsl:param name="arcs"/>
    <func:result select="$arcs/graphics/position | $arcs/arcpath[position() > 1 and position() &lt; last()]"/>
  </func:function>

  <!-- An arc to a reference was drawn to another point than that of its node. Routes go to parallel
       arcs in order, so all of those have one if any has. -->
  <xsl:template match="arc" mode="diagram">
    <xsl:variable name="parallel"
                  select="key('parallel-arcs', concat(../@rube-origin, ' ', @source, ' ', @target))"/>
    <xsl:if test="pn:bends($parallel)">
      <xsl:variable name="from" select="pn:node(., @source)"/>
      <xsl:variable name="to" select="pn:node(., @target)"/>
      <xsl:if test="$from/@id = @source and $to/@id = @target">
        <route from="{pn:id($from)}" to="{pn:id($to)}" origin="{@rube-origin}">
          <xsl:variable name="items"><xsl:apply-templates select="pn:bends(.)" mode="via"/></xsl:variable>
          <xsl:call-template name="geo:attribute">
            <xsl:with-param name="name" select="'via'"/>
            <xsl:with-param name="value" select="geo:list($items)"/>
          </xsl:call-template>
          <xsl:if test="arcpath/@curvePoint = 'true' or graphics/line/@shape = 'curve'">
            <xsl:attribute name="curved">true</xsl:attribute>
          </xsl:if>
        </route>
      </xsl:if>
    </xsl:if>
  </xsl:template>

  <xsl:template match="position | arcpath" mode="via">
    <xsl:variable name="inset" select="$pipe-inset * count(self::arcpath)"/>
    <xsl:call-template name="geo:item">
      <xsl:with-param name="point" select="geo:point(geo:number(@x) - $inset, geo:number(@y) - $inset)"/>
    </xsl:call-template>
  </xsl:template>
</xsl:stylesheet>
