<?xml version="1.0" encoding="UTF-8"?>
<!-- GPSS networks: a block that owns the chains, and one for each statement, in order. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:variable name="gpss-commands"
                select="' anitrace clear description equ function initial integrate layout matrix microwindow qtable report reset rmult show start storage table variable window '"/>

  <xsl:key name="gpss-label" match="m:gpss/*[@id]" use="concat(../@origin, ' ', @id)"/>
  <xsl:key name="gpss-twins" match="m:gpss/*[not(@id)]"
           use="concat(../@origin, ' ', local-name(), ' ',
                       translate(normalize-space(@*[name() != 'origin']), '. ', ':'))"/>

  <xsl:template match="m:gpss">
    <xsl:param name="path"/>
    <block id="{$path}(gpss)" kind="gpss">
      <xsl:copy-of select="@dialect | @clock | @href | @origin"/>
    </block>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="*[not(self::m:description)]"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
  </xsl:template>

  <!-- A statement without a label is named after its verb and its first operand. -->
  <xsl:template match="*" mode="gpss-id">
    <xsl:choose>
      <xsl:when test="@id"><xsl:value-of select="@id"/></xsl:when>
      <xsl:otherwise>
        <xsl:variable name="first"
                      select="translate(normalize-space(@*[name() != 'origin']), '. ', ':')"/>
        <xsl:value-of select="concat(local-name(), '(', $first, ')')"/>
        <xsl:call-template name="twin-number">
          <xsl:with-param name="twins"
                          select="key('gpss-twins', concat(../@origin, ' ', local-name(), ' ', $first))"/>
        </xsl:call-template>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="m:gpss/*" priority="1">
    <xsl:param name="path"/>
    <xsl:variable name="name"><xsl:apply-templates select="." mode="gpss-id"/></xsl:variable>
    <xsl:variable name="is-block" select="not(contains($gpss-commands, concat(' ', local-name(), ' ')))"/>
    <block id="{$path}{$name}" kind="gpss-statement" verb="{local-name()}">
      <xsl:copy-of select="@*[name() != 'id' and not(namespace-uri())]"/>
      <xsl:if test="$is-block">
        <port id="in" dir="in"/>
        <port id="next" dir="out"/>
        <port id="jump" dir="out"/>
        <port id="current" dir="out"/>
        <port id="entries" dir="out"/>
      </xsl:if>
    </block>
    <xsl:if test="$is-block">
      <xsl:call-template name="gpss-flows">
        <xsl:with-param name="path" select="$path"/>
        <xsl:with-param name="name" select="string($name)"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- The first block from here on, past any commands, unless it cannot be entered. -->
  <xsl:template match="*" mode="gpss-next">
    <xsl:choose>
      <xsl:when test="contains($gpss-commands, concat(' ', local-name(), ' '))">
        <xsl:apply-templates select="following-sibling::*[1]" mode="gpss-next"/>
      </xsl:when>
      <xsl:when test="not(self::m:generate)"><xsl:apply-templates select="." mode="gpss-id"/></xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- The ways that can be told without running: on to the next block, and to labels. -->
  <xsl:template name="gpss-flows">
    <xsl:param name="path"/>
    <xsl:param name="name"/>
    <xsl:variable name="always-leaves"
                  select="self::m:terminate or self::m:link
                          or self::m:transfer[@to and (@else or not(@probability or @mode = 'both'))]"/>
    <xsl:variable name="to">
      <xsl:apply-templates select="following-sibling::*[1]" mode="gpss-next"/>
    </xsl:variable>
    <xsl:if test="not($always-leaves) and string($to)">
      <connector id="{$path}{$name}-{$to}" from="{$path}{$name}.next" to="{$path}{$to}.in"
                 origin="{@origin}"/>
    </xsl:if>
    <xsl:for-each select="@to | @else | @last">
      <xsl:if test="key('gpss-label', concat(../../@origin, ' ', .))">
        <connector id="{$path}{$name}:{name()}-{.}" from="{$path}{$name}.jump" to="{$path}{.}.in"
                   origin="{../@origin}"/>
      </xsl:if>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
