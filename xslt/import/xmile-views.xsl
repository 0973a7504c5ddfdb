<?xml version="1.0" encoding="UTF-8"?>
<!-- The stock-and-flow views of each module as diagrams. A part of xmile.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:host="urn:rube:host:1" xmlns:geo="urn:rube:geometry" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="math host geo">

  <xsl:key name="named" use="concat(generate-id(..), ' ', host:key(@name))"
           match="module/stock | module/flow | module/aux | module/gf | module/module |
                  view/stock | view/flow | view/aux | view/module"/>
  <xsl:key name="alias" match="view/alias" use="concat(generate-id(..), ' ', @uid)"/>
  <xsl:key name="stock-end" match="inflow | outflow"
           use="concat(generate-id(ancestor::module[1]), ' ', name(), ' ', host:key(.))"/>

  <!-- In the units of a view. -->
  <xsl:variable name="stock-width" select="45"/>
  <xsl:variable name="stock-height" select="35"/>
  <xsl:variable name="half-a-pipe" select="45"/>
  <xsl:variable name="askew" select="12"/>

  <!-- A module's variable, or a view's symbol for one. -->
  <func:function name="geo:named">
    <xsl:param name="parent"/>
    <xsl:param name="name"/>
    <func:result select="key('named', concat(generate-id($parent), ' ', host:key($name)))[1]"/>
  </func:function>

  <!-- Of some children of a view, those that are drawn. -->
  <func:function name="geo:drawn">
    <xsl:param name="items"/>
    <func:result select="$items[geo:point(@x, @y)]
                               [self::alias or generate-id() = generate-id(geo:named(.., @name))]"/>
  </func:function>

  <func:function name="geo:views">
    <xsl:param name="module"/>
    <func:result select="$module/views/view[not(@type) or @type = 'stock_flow'][geo:drawn(*)]"/>
  </func:function>

  <func:function name="geo:sign">
    <xsl:param name="item"/>
    <func:result select="host:name(generate-id($item/ancestor::module[1]),
                                   geo:one-line(concat($item/@name, $item/of)), generate-id($item))"/>
  </func:function>

  <func:function name="geo:one-line">
    <xsl:param name="name"/>
    <func:result select="normalize-space(geo:lines($name))"/>
  </func:function>

  <func:function name="geo:lines">
    <xsl:param name="name"/>
    <xsl:variable name="plain" select="translate($name, '_&quot;', ' ')"/>
    <xsl:choose>
      <xsl:when test="contains($plain, '\n') and string-length($plain) &lt; 500">
        <func:result select="concat(substring-before($plain, '\n'), '&#10;',
                                    geo:lines(substring-after($plain, '\n')))"/>
      </xsl:when>
      <xsl:otherwise><func:result select="$plain"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- The stock that a flow leaves, as its 'outflow', or that it enters. -->
  <func:function name="geo:stock">
    <xsl:param name="flow"/>
    <xsl:param name="role"/>
    <func:result select="key('stock-end', concat(generate-id($flow/ancestor::module[1]), ' ', $role,
                                                 ' ', host:key($flow/@name)))[1]/ancestor::stock"/>
  </func:function>

  <xsl:template name="scene">
    <xsl:variable name="modules" select="descendant::module[not(ancestor::views)]"/>
    <xsl:variable name="undrawn" select="$modules[not(geo:views(.))]"/>
    <xsl:if test="count($undrawn) &lt; count($modules) or geo:sketched($undrawn)">
      <scene>
        <xsl:apply-templates select="geo:views($modules)" mode="diagram"/>
        <xsl:call-template name="sketches"><xsl:with-param name="modules" select="$undrawn"/></xsl:call-template>
      </scene>
    </xsl:if>
  </xsl:template>

  <!-- The attributes of a diagram of the context module. Its blocks have their ids before any sign. -->
  <xsl:template name="diagram-of">
    <xsl:if test="parent::module">
      <xsl:attribute name="of">
        <xsl:for-each select="ancestor-or-self::module[parent::module]">
          <xsl:value-of select="concat(substring('.', 1 div (position() > 1)), @id)"/>
        </xsl:for-each>
      </xsl:attribute>
    </xsl:if>
    <xsl:for-each select="module">
      <xsl:variable name="reserved" select="host:name(generate-id(..), @id, 'block')"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="view" mode="diagram">
    <diagram origin="{@rube-origin}">
      <xsl:for-each select="../.."><xsl:call-template name="diagram-of"/></xsl:for-each>
      <xsl:attribute name="scale">1.5</xsl:attribute>
      <xsl:apply-templates select="geo:drawn(*)" mode="sign"/>
      <xsl:apply-templates select="geo:drawn(flow)" mode="pipe"/>
      <xsl:apply-templates select="connector" mode="diagram"/>
    </diagram>
  </xsl:template>

  <!-- ==== Symbols ==== -->

  <!-- Of a variable, or of its symbol in a view. -->
  <xsl:template match="*" mode="sign">
    <xsl:variable name="name" select="concat(@name, of)"/>
    <xsl:variable name="elements"
                  select="geo:named(ancestor::module[1], $name)/quantity[@label][@role != 'function']"/>
    <sign id="{geo:sign(.)}" origin="{@rube-origin}">
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'symbol'"/>
        <xsl:with-param name="value"><xsl:apply-templates select="." mode="symbol"/></xsl:with-param>
      </xsl:call-template>
      <xsl:if test="geo:lines($name) != geo:sign(.)">
        <xsl:attribute name="label"><xsl:value-of select="geo:lines($name)"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="count($elements) = 1">
        <xsl:attribute name="shows"><xsl:value-of select="$elements/@name"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="parent::view"><xsl:call-template name="standing"/></xsl:if>
    </sign>
  </xsl:template>

  <xsl:template match="stock | module | alias" mode="symbol"><xsl:value-of select="name()"/></xsl:template>
  <xsl:template match="flow" mode="symbol">valve</xsl:template>
  <xsl:template match="aux | gf" mode="symbol">auxiliary</xsl:template>
  <xsl:template match="aux[shape/@type = 'name_only']" mode="symbol"/>

  <!-- A symbol that has a size of its own is placed by its corner. -->
  <func:function name="geo:middle">
    <xsl:param name="item"/>
    <xsl:param name="axis"/>
    <xsl:variable name="extent" select="$item[geo:size(@width, @height)][not(self::flow)]/@*[
                                            name() = 'width' and $axis = 'x' or
                                            name() = 'height' and $axis = 'y']"/>
    <func:result select="geo:number($item/@*[name() = $axis]) + geo:number(concat('0', $extent)) div 2"/>
  </func:function>

  <xsl:template name="standing">
    <xsl:variable name="styles" select="(/outline | .. | ../..)/style/*[name() = name(current())]"/>
    <xsl:variable name="box" select="(. | shape | $styles/shape)[geo:size(@width, @height)][last()]"/>
    <!-- Our letters are larger, so a small symbol's name finds a free side unless it has its own. -->
    <xsl:variable name="side" select="(@label_side | $styles[self::stock or self::module]
                                                            [not(current()/@label_side)]/@label_side)[last()]"/>
    <xsl:call-template name="geo:attribute">
      <xsl:with-param name="name" select="'at'"/>
      <xsl:with-param name="value" select="geo:point(geo:middle(., 'x'), geo:middle(., 'y'))"/>
    </xsl:call-template>
    <xsl:if test="$box and (self::stock or self::module) and
                  not($box/@width = $stock-width and $box/@height = $stock-height)">
      <xsl:attribute name="size"><xsl:value-of select="geo:size($box/@width, $box/@height)"/></xsl:attribute>
    </xsl:if>
    <xsl:call-template name="geo:attribute">
      <xsl:with-param name="name" select="'side'"/>
      <xsl:with-param name="value" select="$side[. = 'top' or . = 'bottom' or . = 'left' or . = 'right']"/>
    </xsl:call-template>
  </xsl:template>

  <!-- ==== Pipes ==== -->

  <!-- The square of the distance from a point to a stock; 0 if there is none. -->
  <func:function name="geo:apart">
    <xsl:param name="point"/>
    <xsl:param name="stock"/>
    <xsl:variable name="x" select="geo:number($point/@x) - geo:middle($stock, 'x')"/>
    <xsl:variable name="y" select="geo:number($point/@y) - geo:middle($stock, 'y')"/>
    <xsl:choose>
      <xsl:when test="$stock"><func:result select="$x * $x + $y * $y"/></xsl:when>
      <xsl:otherwise><func:result select="0"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <xsl:template match="flow" mode="pipe">
    <xsl:variable name="from" select="geo:drawn(geo:named(.., geo:stock(., 'outflow')/@name))"/>
    <xsl:variable name="to" select="geo:drawn(geo:named(.., geo:stock(., 'inflow')/@name))"/>
    <xsl:variable name="points" select="pts[pt[2]]/pt[geo:point(@x, @y)]"/>
    <!-- Some writers list the points from the head. -->
    <xsl:variable name="is-reversed"
                  select="geo:apart($points[1], $from) + geo:apart($points[last()], $to) >
                          geo:apart($points[last()], $from) + geo:apart($points[1], $to)"/>
    <xsl:if test="not($from)">
      <xsl:call-template name="cloud">
        <xsl:with-param name="end" select="'source'"/>
        <xsl:with-param name="point" select="$points[1 + $is-reversed * (last() - 1)]"/>
        <xsl:with-param name="offset" select="-$half-a-pipe"/>
      </xsl:call-template>
    </xsl:if>
    <xsl:if test="not($to)">
      <xsl:call-template name="cloud">
        <xsl:with-param name="end" select="'sink'"/>
        <xsl:with-param name="point" select="$points[last() - $is-reversed * (last() - 1)]"/>
        <xsl:with-param name="offset" select="$half-a-pipe"/>
      </xsl:call-template>
    </xsl:if>
    <!-- Some end a pipe at the middle of a stock, which may be a little off the valve's line. -->
    <xsl:variable name="level" select="@y[not($points[(@y - current()/@y) * (@y - current()/@y) > $askew * $askew])]"/>
    <xsl:variable name="plumb" select="@x[not($points[(@x - current()/@x) * (@x - current()/@x) > $askew * $askew])]
                                         [not($level)]"/>
    <xsl:variable name="items">
      <xsl:for-each select="$points | self::*[not($points)]">
        <xsl:sort select="position() * (1 - 2 * $is-reversed)" data-type="number"/>
        <xsl:call-template name="geo:item">
          <xsl:with-param name="point" select="geo:point($plumb | @x[not($plumb)], $level | @y[not($level)])"/>
        </xsl:call-template>
      </xsl:for-each>
    </xsl:variable>
    <arrow from="{geo:end(., $from, 'source')}" to="{geo:end(., $to, 'sink')}" symbol="pipe"
           via="{geo:list($items)}" origin="{@rube-origin}"/>
  </xsl:template>

  <!-- The sign of a stock, or else of the flow's cloud. -->
  <func:function name="geo:end">
    <xsl:param name="flow"/>
    <xsl:param name="stock"/>
    <xsl:param name="end"/>
    <xsl:choose>
      <xsl:when test="$stock"><func:result select="geo:sign($stock)"/></xsl:when>
      <xsl:otherwise><func:result select="concat(geo:sign($flow), '-', $end)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <xsl:template name="cloud">
    <xsl:param name="end"/>
    <xsl:param name="point" select="/.."/>
    <xsl:param name="offset"/>
    <xsl:variable name="at" select="$point | self::*[not($point)]"/>
    <sign id="{geo:end(., /.., $end)}" symbol="cloud" origin="{@rube-origin}">
      <xsl:call-template name="geo:attribute">
        <xsl:with-param name="name" select="'at'"/>
        <xsl:with-param name="value" select="geo:point(geo:number($at/@x) + $offset * not($point), $at/@y)"/>
      </xsl:call-template>
    </sign>
  </xsl:template>

  <!-- ==== Connectors ==== -->

  <!-- A variable of a module is drawn as that module, unless it has a symbol here. -->
  <func:function name="geo:connected">
    <xsl:param name="end"/>
    <xsl:variable name="view" select="$end/../.."/>
    <xsl:variable name="named" select="key('alias', concat(generate-id($view), ' ', $end/alias/@uid))[$end/alias][1] |
                                       geo:named($view, $end[not(alias)])"/>
    <func:result select="geo:drawn($named | geo:named($view, substring-before($end, '.'))[not($named)])[1]"/>
  </func:function>

  <!-- XMILE's angles run anticlockwise. Its drafts give the point at which a connector sets out. -->
  <xsl:template match="connector" mode="diagram">
    <xsl:variable name="from" select="geo:connected(from)"/>
    <xsl:variable name="to" select="geo:connected(to)"/>
    <xsl:variable name="bends" select="pts/pt[position() > 1 and position() &lt; last()]"/>
    <xsl:variable name="angle">
      <xsl:choose>
        <xsl:when test="@angle"><xsl:value-of select="180 - (geo:number(@angle) mod 360 + 540) mod 360"/></xsl:when>
        <xsl:when test="geo:point(@x, @y) and geo:apart(., $from) > 1">
          <xsl:value-of select="45 div math:atan(1) * math:atan2(geo:number(@y) - geo:middle($from, 'y'),
                                                                 geo:number(@x) - geo:middle($from, 'x'))"/>
        </xsl:when>
      </xsl:choose>
    </xsl:variable>
    <xsl:if test="$from and $to">
      <arrow from="{geo:sign($from)}" to="{geo:sign($to)}" symbol="influence" origin="{@rube-origin}">
        <xsl:choose>
          <xsl:when test="$bends">
            <xsl:variable name="items">
              <xsl:for-each select="$bends">
                <xsl:call-template name="geo:item"><xsl:with-param name="point" select="geo:point(@x, @y)"/></xsl:call-template>
              </xsl:for-each>
            </xsl:variable>
            <xsl:attribute name="via"><xsl:value-of select="geo:list($items)"/></xsl:attribute>
            <xsl:attribute name="curved">true</xsl:attribute>
          </xsl:when>
          <xsl:when test="number($angle) = number($angle)">
            <xsl:attribute name="angle"><xsl:value-of select="round(1000 * $angle) div 1000 + 0"/></xsl:attribute>
          </xsl:when>
        </xsl:choose>
        <xsl:for-each select="@polarity[. = '+' or . = '-']">
          <xsl:attribute name="label"><xsl:value-of select="."/></xsl:attribute>
        </xsl:for-each>
      </arrow>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
