<?xml version="1.0" encoding="UTF-8"?>
<!-- The positions that editors leave in a chart, as a diagram. A part of scxml.xsl.

     Qt Creator writes <qt:editorinfo geometry="x;y;left;top;width;height">: a point, from that of
     the parent, and a box, from that point. scxmlgui writes comments, with a box from the parent's
     corner. Here both are an origin and a box from it. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:sc="urn:rube:scxml"
                xmlns:geo="urn:rube:geometry" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="str s sc geo">

  <!-- ==== Reading. An axis is 1 for x, and 2 for y. ==== -->

  <func:function name="geo:info">
    <xsl:param name="element"/>
    <func:result select="$element/*[local-name() = 'editorinfo' or name() = 'qt:editorinfo']"/>
  </func:function>

  <!-- One of the numbers in an attribute of Qt's. -->
  <func:function name="geo:part">
    <xsl:param name="list"/>
    <xsl:param name="number"/>
    <func:result select="geo:number(str:tokenize($list, ';')[$number])"/>
  </func:function>

  <func:function name="geo:box-comment">
    <xsl:param name="state"/>
    <func:result select="$state/comment()[contains(., 'node-size-and-position')][1]"/>
  </func:function>

  <!-- The first number of that name in a comment. -->
  <func:function name="geo:field">
    <xsl:param name="comment"/>
    <xsl:param name="name"/>
    <func:result select="geo:number(substring-before(substring-after(
                             concat(normalize-space($comment), ' '), concat(' ', $name, '=')), ' '))"/>
  </func:function>

  <func:function name="geo:origin">
    <xsl:param name="state"/>
    <xsl:param name="axis"/>
    <xsl:variable name="steps">
      <xsl:for-each select="$state/ancestor-or-self::*[parent::*]">
        <xsl:choose>
          <xsl:when test="geo:info(.)/@geometry"><xsl:value-of select="geo:part(geo:info(.)/@geometry, $axis)"/></xsl:when>
          <xsl:when test="geo:box-comment(.)">
            <xsl:value-of select="geo:field(geo:box-comment(.), substring('xy', $axis, 1))"/>
          </xsl:when>
        </xsl:choose>
        <xsl:text> </xsl:text>
      </xsl:for-each>
    </xsl:variable>
    <func:result select="sum(str:tokenize($steps))"/>
  </func:function>

  <func:function name="geo:extent">
    <xsl:param name="state"/>
    <xsl:param name="axis"/>
    <xsl:choose>
      <xsl:when test="geo:info($state)/@geometry">
        <func:result select="geo:part(geo:info($state)/@geometry, 4 + $axis)"/>
      </xsl:when>
      <xsl:otherwise><func:result select="geo:field(geo:box-comment($state), substring('wh', $axis, 1))"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- The coordinate at a percentage of a state's box, or else of its middle; NaN without a box. -->
  <func:function name="geo:within">
    <xsl:param name="state"/>
    <xsl:param name="axis"/>
    <xsl:param name="percentages" select="''"/>
    <xsl:variable name="share" select="geo:part(concat($percentages, substring('50;50', 1 div not(string($percentages)))), $axis)"/>
    <func:result select="geo:origin($state, $axis) + $share div 100 * geo:extent($state, $axis) +
                         sum(str:tokenize(geo:info($state)/@geometry, ';')[2 + $axis])"/>
  </func:function>

  <func:function name="geo:spot">
    <xsl:param name="state"/>
    <xsl:param name="percentages" select="''"/>
    <func:result select="geo:point(geo:within($state, 1, $percentages), geo:within($state, 2, $percentages))"/>
  </func:function>

  <!-- ==== States ==== -->

  <!-- For the context <scxml>. The charts that it holds to invoke are no part of the picture. -->
  <xsl:template name="scene">
    <xsl:variable name="drawn" select="key('states', sc:scope())[geo:info(.) or comment()][geo:spot(.)]"/>
    <xsl:if test="$drawn">
      <scene>
        <diagram>
          <xsl:apply-templates select="$drawn" mode="geo:node"/>
          <xsl:apply-templates select="$drawn[not(self::s:history)]/s:transition" mode="geo:route"/>
        </diagram>
      </scene>
    </xsl:if>
  </xsl:template>

  <!-- Our final and history states are small rings, whatever the editor's are. -->
  <func:function name="geo:is-box">
    <xsl:param name="state"/>
    <func:result select="$state/self::s:state or $state/self::s:parallel"/>
  </func:function>

  <xsl:template match="*" mode="geo:node">
    <node element="{sc:id(.)}" at="{geo:spot(.)}" origin="{@rube-origin}">
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'size'"/>
        <xsl:with-param name="value" select="substring(geo:size(geo:extent(., 1), geo:extent(., 2)), 1 div geo:is-box(.))"/>
      </xsl:call-template>
      <xsl:variable name="initial" select="../s:initial"/>
      <xsl:variable name="dot" select="geo:info($initial)/@geometry | geo:info(..)/@initialGeometry[not($initial)]"/>
      <xsl:variable name="named" select="../@initial | $initial/s:transition/@target"/>
      <xsl:if test="$dot and (@id = str:tokenize($named) or not($named or self::s:history or
                    preceding-sibling::*[self::s:state or self::s:parallel or self::s:final][1]))">
        <xsl:call-template name="geo:attribute">
          <xsl:with-param name="name" select="'start'"/>
          <xsl:with-param name="value" select="geo:point(geo:origin(.., 1) + geo:part($dot, 1),
                                                         geo:origin(.., 2) + geo:part($dot, 2))"/>
        </xsl:call-template>
      </xsl:if>
    </node>
  </xsl:template>

  <!-- ==== Transitions ==== -->

  <func:function name="geo:path-comment">
    <xsl:param name="transition"/>
    <xsl:param name="target"/>
    <func:result select="$transition/comment()[contains(., concat('edge-path [', $target, ']'))]"/>
  </func:function>

  <!-- Routes go to parallel arrows in order, so all of a state's have one if any has. -->
  <xsl:template match="*" mode="geo:route">
    <xsl:if test="../s:transition[geo:info(.)/@* or comment()[contains(., 'edge-path')]]">
      <xsl:variable name="transition" select="."/>
      <xsl:variable name="chart" select="sc:scope()"/>
      <xsl:for-each select="str:tokenize(concat(@target, ' ', ../@id[not(normalize-space($transition/@target))]))">
        <xsl:variable name="target" select="string()"/>
        <xsl:for-each select="$transition">
          <xsl:apply-templates select="key('state', concat($chart, ' ', $target))[1]" mode="geo:route-to">
            <xsl:with-param name="transition" select="."/>
          </xsl:apply-templates>
        </xsl:for-each>
      </xsl:for-each>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="geo:route-to">
    <xsl:param name="transition"/>
    <xsl:variable name="info" select="geo:info($transition)"/>
    <xsl:variable name="comment" select="geo:path-comment($transition, @id)[1]"/>
    <xsl:variable name="items">
      <xsl:apply-templates select="$info[1]" mode="geo:via"><xsl:with-param name="to" select="."/></xsl:apply-templates>
      <xsl:apply-templates select="$comment[not($info)]" mode="geo:via"><xsl:with-param name="to" select="."/></xsl:apply-templates>
    </xsl:variable>
    <route from="{sc:id($transition/..)}" to="{sc:id(.)}" origin="{$transition/@rube-origin}">
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'via'"/>
        <xsl:with-param name="value" select="geo:list($items)"/>
      </xsl:call-template>
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'shift'"/>
        <xsl:with-param name="value" select="geo:point(geo:part($info/@movePoint, 1), geo:part($info/@movePoint, 2))"/>
      </xsl:call-template>
    </route>
  </xsl:template>

  <!-- Qt's points start from where the transition does. Its first versions give them in the scene. -->
  <xsl:template match="*" mode="geo:via">
    <xsl:param name="to"/>
    <xsl:variable name="from" select="../.."/>
    <xsl:variable name="is-local" select="boolean(@localGeometry)"/>
    <xsl:variable name="x" select="$is-local * geo:within($from, 1, @startTargetFactors)"/>
    <xsl:variable name="y" select="$is-local * geo:within($from, 2, @startTargetFactors)"/>
    <xsl:if test="@startTargetFactors and geo:is-box($from)">
      <xsl:call-template name="geo:item"><xsl:with-param name="point" select="geo:spot($from, @startTargetFactors)"/></xsl:call-template>
    </xsl:if>
    <xsl:for-each select="str:tokenize(@localGeometry | @geometry[not($is-local)], ';')[position() mod 2 = 1]">
      <xsl:call-template name="geo:item">
        <xsl:with-param name="point" select="geo:point($x + ., $y + following-sibling::*[1])"/>
      </xsl:call-template>
    </xsl:for-each>
    <xsl:if test="@endTargetFactors and geo:is-box($to)">
      <xsl:call-template name="geo:item"><xsl:with-param name="point" select="geo:spot($to, @endTargetFactors)"/></xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- The points of scxmlgui start from the innermost state that holds the whole transition. -->
  <xsl:template match="comment()" mode="geo:via">
    <xsl:param name="to"/>
    <xsl:variable name="from" select="../.."/>
    <xsl:variable name="around" select="$to/ancestor::* | $to[generate-id() != generate-id($from)]"/>
    <xsl:variable name="holder" select="$from/ancestor-or-self::*[count(. | $around) = count($around)][1]"/>
    <xsl:variable name="x" select="geo:origin($holder, 1)"/>
    <xsl:variable name="y" select="geo:origin($holder, 2)"/>
    <xsl:for-each select="str:tokenize(substring-after(., concat($to/@id, ']')))[starts-with(., 'x=')]">
      <xsl:call-template name="geo:item">
        <xsl:with-param name="point" select="geo:point($x + substring(., 3), $y + substring(following-sibling::*[1], 3))"/>
      </xsl:call-template>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
