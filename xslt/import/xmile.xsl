<?xml version="1.0" encoding="UTF-8"?>
<!-- MXL from the outline of an XMILE file (see xmile-outline.xsl), whose equations have been
     translated.

     A module then has the `id` of its block. A variable holds a <quantity> for each of its
     elements, in order, and after them one for each piece of state that its equation keeps. The
     `name` of a quantity is its name in MXL, and its `label` the name as it was written. To find
     a variable by any spelling, compare host:key(@name). -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" xmlns="urn:rube:mxl:1"
                xmlns:xmile="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:str="http://exslt.org/strings" xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="host math str geo">
  <xsl:include href="geometry.xsl"/>
  <xsl:include href="xmile-views.xsl"/>
  <xsl:include href="xmile-sketch.xsl"/>

  <xsl:template match="/outline">
    <mxl origin="{@rube-origin}">
      <xsl:apply-templates mode="note" select="header/*[contains(
        ' version author affiliation client copyright created modified ', concat(' ', name(), ' '))]"/>
      <xsl:if test="@name != ''">
        <xsl:attribute name="name"><xsl:value-of select="host:name('/', @name)"/></xsl:attribute>
        <title><xsl:value-of select="@name"/></title>
      </xsl:if>
      <xsl:for-each select="header/caption[normalize-space()]">
        <description><xsl:value-of select="normalize-space()"/></description>
      </xsl:for-each>
      <xsl:apply-templates select="simulation" mode="declare"/>
      <xsl:apply-templates select="macro/quantity" mode="declare"/>
      <xsl:apply-templates select="module" mode="content"/>
      <xsl:apply-templates select="simulation"/>
      <xsl:call-template name="scene"/>
    </mxl>
  </xsl:template>

  <!-- Time. Equations read these parameters, so they keep their meaning within another model. -->

  <xsl:template match="simulation" mode="declare">
    <param name="DT" value="1" origin="{@rube-origin}">
      <xsl:copy-of select="dt/@value"/>
    </param>
    <xsl:if test="../module/@STARTTIME">
      <param name="STARTTIME" value="0"><xsl:copy-of select="start/@value"/></param>
    </xsl:if>
    <xsl:if test="../module/@STOPTIME">
      <param name="STOPTIME" value="{stop/@value}"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="simulation">
    <simulation start="0" end="{stop/@value}" step="DT" solver="{@solver}" switches="stepped"
                columns="labels" origin="{@rube-origin}">
      <xsl:for-each select="start">
        <xsl:attribute name="start"><xsl:value-of select="@value"/></xsl:attribute>
      </xsl:for-each>
      <xsl:if test="../module/@STARTTIME"><xsl:attribute name="start">STARTTIME</xsl:attribute></xsl:if>
      <xsl:if test="../module/@STOPTIME"><xsl:attribute name="end">STOPTIME</xsl:attribute></xsl:if>
      <xsl:for-each select="@time_units[normalize-space()]">
        <xsl:attribute name="xmile:units"><xsl:value-of select="."/></xsl:attribute>
      </xsl:for-each>
    </simulation>
  </xsl:template>

  <!-- Modules -->

  <xsl:template match="module">
    <block id="{@id}" label="{@label}" origin="{@rube-origin}">
      <xsl:apply-templates select="." mode="content"/>
    </block>
  </xsl:template>

  <xsl:template match="module" mode="content">
    <xsl:variable name="quantities" select="(. | *[not(self::module)])/quantity"/>
    <xsl:apply-templates select="$quantities[@role = 'constant']" mode="declare"/>
    <xsl:apply-templates select="$quantities[@role = 'stock' or @role = 'draw']" mode="declare"/>
    <xsl:apply-templates select="$quantities[@role = 'function']" mode="declare"/>
    <xsl:if test="$quantities[@input or @role = 'auxiliary' or @role = 'draw']">
      <continuous>
        <xsl:apply-templates select="$quantities" mode="equation"/>
      </continuous>
    </xsl:if>
    <xsl:if test="module">
      <fbm><xsl:apply-templates select="module"/></fbm>
    </xsl:if>
  </xsl:template>

  <!-- Quantities -->

  <xsl:template match="quantity[@role = 'constant']" mode="declare">
    <param><xsl:call-template name="quantity"/></param>
  </xsl:template>

  <xsl:template match="quantity[@role = 'stock' or @role = 'draw']" mode="declare">
    <var>
      <xsl:call-template name="quantity"/>
      <xsl:if test="not(@label)"><xsl:attribute name="private">true</xsl:attribute></xsl:if>
    </var>
  </xsl:template>

  <xsl:template match="quantity[@role = 'function']" mode="declare">
    <function>
      <xsl:copy-of select="@name | @label | @params[. != '']"/>
      <xsl:call-template name="notes"/>
      <xsl:value-of select="concat('return ', @value, ';')"/>
    </function>
  </xsl:template>

  <xsl:template match="quantity" mode="equation"/>

  <xsl:template match="quantity[@role = 'auxiliary']" mode="equation">
    <let><xsl:call-template name="quantity"/></let>
  </xsl:template>

  <xsl:template match="quantity[@role = 'stock'][@input]" mode="equation">
    <rate var="{@name}" value="{@input}" origin="{../@rube-origin}"/>
  </xsl:template>

  <xsl:template match="quantity[@role = 'lag']" mode="equation">
    <lag name="{@name}" value="{@input}" by="{@by}" initial="{@value}" origin="{../@rube-origin}"/>
  </xsl:template>

  <xsl:template match="quantity[@role = 'draw']" mode="equation">
    <difference var="{@name}" value="{@value}" origin="{../@rube-origin}"/>
  </xsl:template>

  <xsl:template name="quantity">
    <xsl:copy-of select="@name | @label | @value"/>
    <xsl:call-template name="notes"/>
  </xsl:template>

  <!-- What no result depends on stays with a variable's first element, for readers and for export. -->
  <xsl:template name="notes">
    <xsl:attribute name="origin"><xsl:value-of select="../@rube-origin"/></xsl:attribute>
    <xsl:if test="not(preceding-sibling::quantity[1])">
      <xsl:apply-templates select="../units | ../doc" mode="note"/>
      <xsl:for-each select="(../range | ../scale | ../format)/@*
                              [name() != 'rube-origin' and not(starts-with(name(), 'vendor-'))]">
        <xsl:attribute name="xmile:{name(..)}.{name()}"><xsl:value-of select="."/></xsl:attribute>
      </xsl:for-each>
      <xsl:for-each select="../dim">
        <xsl:attribute name="xmile:dim{position()}"><xsl:value-of select="@name"/></xsl:attribute>
      </xsl:for-each>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="note">
    <xsl:if test="normalize-space()">
      <xsl:attribute name="xmile:{name()}"><xsl:value-of select="normalize-space()"/></xsl:attribute>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
