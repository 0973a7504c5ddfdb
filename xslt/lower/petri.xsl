<?xml version="1.0" encoding="UTF-8"?>
<!-- Petri nets: a net that picks immediate transitions, and a block for each place, transition and
     arc. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:template match="m:petri">
    <xsl:param name="path"/>
    <xsl:if test="not(preceding-sibling::m:petri)">
      <xsl:variable name="paced" select="../m:petri[@pace][1]"/>
      <block id="{$path}(petri)" kind="net" origin="{@origin}">
        <xsl:copy-of select="$paced/@pace | $paced/@origin"/>
      </block>
    </xsl:if>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="m:place"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="m:transition"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="m:arc"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:petri/m:place">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="place">
      <xsl:copy-of select="@tokens | @capacity | @label | @origin"/>
      <port id="in" dir="in"/>
      <port id="out" dir="out"/>
      <port id="marked" dir="out"/>
    </block>
  </xsl:template>

  <xsl:template match="m:petri/m:transition">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="net-transition">
      <xsl:copy-of select="@on | @after | @if | @priority | @weight | @servers | @do | @label |
                           @origin"/>
      <port id="in" dir="in"/>
      <port id="out" dir="out"/>
      <xsl:call-template name="scripts-to-do"/>
    </block>
  </xsl:template>

  <xsl:template match="m:petri/m:arc">
    <xsl:param name="path"/>
    <xsl:variable name="name"><xsl:call-template name="arrow-id"/></xsl:variable>
    <xsl:variable name="id" select="concat($path, $name)"/>
    <block id="{$id}" kind="arc">
      <xsl:copy-of select="@weight | @type | @label | @origin"/>
      <port id="from" dir="in"/>
      <port id="to" dir="out"/>
    </block>
    <connector from="{$path}{@from}.out" to="{$id}.from" origin="{@origin}"/>
    <connector from="{$id}.to" to="{$path}{@to}.in" origin="{@origin}"/>
  </xsl:template>
</xsl:stylesheet>
