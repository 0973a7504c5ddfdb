<?xml version="1.0" encoding="UTF-8"?>
<!-- A view for each diagram whose signs have positions. A part of xmile.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:host="urn:rube:host:1" xmlns:geo="urn:rube:geometry"
                xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"
                extension-element-prefixes="func" exclude-result-prefixes="math host geo">

  <xsl:key name="variable-of" match="variable" use="@of"/>
  <xsl:key name="variable-named" match="variable | table" use="geo:plain(@name)"/>
  <xsl:key name="stock-end" match="inflow | outflow" use="concat(name(), ' ', geo:plain(.))"/>
  <xsl:key name="sign" match="sign[@at]" use="concat(generate-id(..), ' ', @id)"/>
  <xsl:key name="pipe" match="arrow[@symbol = 'pipe']" use="concat(generate-id(..), ' ', @from)"/>
  <xsl:key name="pipe" match="arrow[@symbol = 'pipe']" use="concat(generate-id(..), ' ', @to)"/>
  <xsl:key name="stock-sign" match="sign[@at][@symbol = 'stock']"
           use="concat(generate-id(..), ' ', geo:plain(concat(../@of, substring('.', 1, boolean(../@of)),
                                                              @label, @id[not(../@label)])))"/>
  <xsl:key name="stock-sign" match="sign[@at][@symbol = 'stock']"
           use="concat(generate-id(..), ' ', ../@of, substring('.', 1, boolean(../@of)), @shows)"/>

  <!-- The pixels in a unit of a view. -->
  <xsl:variable name="view-scale" select="1.5"/>

  <func:function name="geo:plain">
    <xsl:param name="name"/>
    <func:result select="normalize-space(translate($name, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ_&quot;',
                                                          'abcdefghijklmnopqrstuvwxyz '))"/>
  </func:function>

  <!-- The variable that a sign shows, or else the one whose name it has. -->
  <func:function name="geo:variable">
    <xsl:param name="sign"/>
    <xsl:variable name="prefix" select="concat($sign/../@of, substring('.', 1, boolean($sign/../@of)))"/>
    <xsl:variable name="shown" select="key('variable-of', concat($prefix, $sign/@shows))"/>
    <xsl:variable name="name" select="geo:plain(concat($prefix, $sign/@label, $sign[not(@label)]/@id))"/>
    <func:result select="($shown | key('variable-named', $name)[not($shown)])
                         [$sign[not(@symbol = 'cloud' or @symbol = 'module')]][1]"/>
  </func:function>

  <func:function name="geo:sign">
    <xsl:param name="end"/>
    <func:result select="key('sign', concat(generate-id($end/../..), ' ', $end))"/>
  </func:function>

  <func:function name="geo:unit">
    <xsl:param name="item"/>
    <xsl:param name="length"/>
    <func:result select="round(100 * $length * geo:scale($item/..) div $view-scale) div 100 + 0"/>
  </func:function>

  <xsl:template name="views">
    <xsl:variable name="drawn" select="diagram[sign[@at][geo:variable(.)]]"/>
    <xsl:apply-templates select="diagram/sign[@at][not(@symbol = 'cloud' or geo:variable(.))]" mode="lost"/>
    <xsl:if test="$drawn">
      <views>
        <xsl:for-each select="$drawn">
          <view type="stock_flow">
            <xsl:apply-templates select="sign[@at][geo:variable(.)]"/>
            <xsl:apply-templates select="arrow[not(starts-with(@symbol, 'pipe'))]
                                     [geo:variable(geo:sign(@from)) and geo:variable(geo:sign(@to))]"/>
          </view>
        </xsl:for-each>
      </views>
    </xsl:if>
  </xsl:template>

  <xsl:template match="sign" mode="lost">
    <xsl:value-of select="host:warning(., concat('the sign ', host:quoted(@label | @id[not(../@label)]),
                              ' is of no variable, and is left out of the view with its arrows'))"/>
  </xsl:template>

  <!-- ==== Symbols ==== -->

  <!-- A symbol that has a size of its own is placed by its corner. -->
  <xsl:template name="standing">
    <xsl:variable name="at" select="geo:numbers(@at)"/>
    <xsl:variable name="size" select="geo:numbers(@size[../@symbol = 'stock'])"/>
    <xsl:attribute name="x"><xsl:value-of select="geo:unit(., $at[1] - sum($size[1]) div 2)"/></xsl:attribute>
    <xsl:attribute name="y"><xsl:value-of select="geo:unit(., $at[2] - sum($size[2]) div 2)"/></xsl:attribute>
    <xsl:if test="$size">
      <xsl:attribute name="width"><xsl:value-of select="geo:unit(., $size[1])"/></xsl:attribute>
      <xsl:attribute name="height"><xsl:value-of select="geo:unit(., $size[2])"/></xsl:attribute>
    </xsl:if>
    <xsl:if test="@side"><xsl:attribute name="label_side"><xsl:value-of select="@side"/></xsl:attribute></xsl:if>
  </xsl:template>

  <xsl:template match="sign">
    <xsl:variable name="variable" select="geo:variable(.)"/>
    <xsl:element name="{$variable/@kind}{substring('aux', 1 div not($variable/@kind))}">
      <xsl:copy-of select="$variable/@name"/>
      <xsl:call-template name="standing"/>
      <xsl:if test="not(@symbol)"><shape type="name_only"/></xsl:if>
      <xsl:if test="$variable/@kind = 'flow'"><xsl:call-template name="pipe"/></xsl:if>
    </xsl:element>
  </xsl:template>

  <xsl:template match="sign[@symbol = 'alias']">
    <alias uid="{@uid}">
      <xsl:call-template name="standing"/>
      <of><xsl:value-of select="geo:variable(.)/@name"/></of>
    </alias>
  </xsl:template>

  <!-- ==== Arrows ==== -->

  <!-- The sign of the stock that the context flow leaves, as its 'outflow', or that it enters. -->
  <func:function name="geo:stock">
    <xsl:param name="role"/>
    <xsl:variable name="stock" select="key('stock-end', concat($role, ' ', geo:plain(geo:variable(.)/@name)))/.."/>
    <func:result select="(key('stock-sign', concat(generate-id(..), ' ', $stock/@of)) |
                          key('stock-sign', concat(generate-id(..), ' ', geo:plain($stock/@name))))[$stock][1]"/>
  </func:function>

  <!-- Of the pipes between a flow's ends, its own is the one whose middle is nearest to its valve. -->
  <xsl:template name="pipe">
    <xsl:variable name="from" select="geo:stock('outflow')"/>
    <xsl:variable name="to" select="geo:stock('inflow')"/>
    <xsl:variable name="valve" select="geo:numbers(@at)"/>
    <xsl:for-each select="key('pipe', concat(generate-id(..), ' ', ($from | $to)/@id))
                          [@from = $from/@id or not($from) and geo:sign(@from)/@symbol = 'cloud']
                          [@to = $to/@id or not($to) and geo:sign(@to)/@symbol = 'cloud']">
      <xsl:sort select="math:abs(geo:middle(., 1) - $valve[1]) + math:abs(geo:middle(., 0) - $valve[2])"
                data-type="number"/>
      <xsl:if test="position() = 1"><xsl:call-template name="points"/></xsl:if>
    </xsl:for-each>
  </xsl:template>

  <!-- The mean of an arrow's odd numbers, which are its x, or of the even ones. -->
  <func:function name="geo:middle">
    <xsl:param name="arrow"/>
    <xsl:param name="parity"/>
    <xsl:variable name="numbers" select="geo:numbers(geo:way($arrow))[position() mod 2 = $parity]"/>
    <func:result select="sum($numbers) div count($numbers)"/>
  </func:function>

  <!-- The middle of a sign, unless the point x y of a way stands in for it. -->
  <func:function name="geo:end">
    <xsl:param name="sign"/>
    <xsl:param name="x"/>
    <xsl:param name="y"/>
    <xsl:variable name="at" select="geo:numbers($sign/@at)"/>
    <xsl:variable name="size" select="geo:numbers($sign/@size)"/>
    <xsl:variable name="usual" select="not($size) * (16 + 22 * ($sign/@symbol = 'stock')) div geo:scale($sign/..)"/>
    <func:result select="substring($sign/@at, 1 div not(
                             math:abs($x - $at[1]) &lt;= sum($size[1]) div 2 + $usual + 1 and
                             math:abs($y - $at[2]) &lt;= sum($size[2]) div 2 + $usual + 1))"/>
  </func:function>

  <func:function name="geo:way">
    <xsl:param name="arrow"/>
    <xsl:variable name="via" select="geo:numbers($arrow/@via)"/>
    <func:result select="concat(geo:end(geo:sign($arrow/@from), $via[1], $via[2]), ' ', $arrow/@via, ' ',
                                geo:end(geo:sign($arrow/@to), $via[last() - 1], $via[last()]))"/>
  </func:function>

  <xsl:template name="points">
    <xsl:variable name="arrow" select="."/>
    <pts>
      <xsl:for-each select="geo:numbers(geo:way(.))[position() mod 2 = 1]">
        <pt x="{geo:unit($arrow, .)}" y="{geo:unit($arrow, following-sibling::*[1])}"/>
      </xsl:for-each>
    </pts>
  </xsl:template>

  <!-- XMILE's angles run anticlockwise, and every connector has one. -->
  <xsl:template match="arrow">
    <xsl:variable name="way" select="geo:numbers(geo:way(.))"/>
    <xsl:variable name="straight" select="45 div math:atan(1) * math:atan2($way[4] - $way[2], $way[3] - $way[1])"/>
    <xsl:variable name="angle" select="sum(@angle) + not(@angle) * $straight"/>
    <connector uid="{@uid}" angle="{round(1000 * ((360 - $angle mod 360) mod 360)) div 1000}">
      <xsl:for-each select="@label[. = '+' or . = '-']">
        <xsl:attribute name="polarity"><xsl:value-of select="."/></xsl:attribute>
      </xsl:for-each>
      <from><xsl:apply-templates select="geo:sign(@from)" mode="end"/></from>
      <to><xsl:value-of select="geo:variable(geo:sign(@to))/@name"/></to>
      <xsl:if test="normalize-space(@via)"><xsl:call-template name="points"/></xsl:if>
    </connector>
  </xsl:template>

  <xsl:template match="sign" mode="end"><xsl:value-of select="geo:variable(.)/@name"/></xsl:template>
  <xsl:template match="sign[@symbol = 'alias']" mode="end"><alias uid="{@uid}"/></xsl:template>
</xsl:stylesheet>
