<?xml version="1.0" encoding="UTF-8"?>
<!-- Block diagrams: a block for each block, and a connector for each trace. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:key name="diagram-block" match="m:fbm/*[@id]" use="concat(../@origin, ' ', @id)"/>

  <xsl:template match="m:fbm">
    <xsl:param name="path"/>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="*"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:block | m:use">
    <xsl:param name="path"/>
    <xsl:call-template name="scope">
      <xsl:with-param name="id" select="concat($path, @id)"/>
    </xsl:call-template>
  </xsl:template>

  <!-- The library: the kind is the element's name, and the attributes pass through. -->

  <xsl:template match="m:fbm/*[@id]" priority="-0.25">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="{local-name()}">
      <xsl:copy-of select="@*[name() != 'id' and not(namespace-uri())]"/>
      <xsl:apply-templates select="." mode="library-ports"/>
    </block>
  </xsl:template>

  <xsl:template match="*" mode="library-ports">
    <port id="in" dir="in"/>
    <port id="out" dir="out"/>
  </xsl:template>

  <xsl:template mode="library-ports"
                match="m:constant | m:sequence | m:clock | m:step | m:ramp | m:pulse | m:impulse | m:sine | m:csv">
    <port id="out" dir="out"/>
  </xsl:template>

  <xsl:template match="m:plot | m:display | m:expect" mode="library-ports">
    <port id="in" dir="in"/>
  </xsl:template>

  <xsl:template match="m:sum" mode="library-ports">
    <port id="in" dir="in"/>
    <port id="minus" dir="in"/>
    <port id="out" dir="out"/>
  </xsl:template>

  <xsl:template match="m:switch" mode="library-ports">
    <port id="in" dir="in"/>
    <port id="else" dir="in"/>
    <port id="control" dir="in"/>
    <port id="out" dir="out"/>
  </xsl:template>

  <xsl:template match="m:integrator" mode="library-ports">
    <port id="in" dir="in"/>
    <port id="reset" dir="in"/>
    <port id="to" dir="in"/>
    <port id="out" dir="out"/>
  </xsl:template>

  <xsl:template match="m:sampler" mode="library-ports">
    <port id="in" dir="in"/>
    <port id="trigger" dir="in"/>
    <port id="out" dir="out"/>
    <port id="sample" dir="out"/>
  </xsl:template>

  <xsl:template match="m:flipflop" mode="library-ports">
    <port id="set" dir="in"/>
    <port id="reset" dir="in"/>
    <port id="toggle" dir="in"/>
    <port id="out" dir="out"/>
  </xsl:template>

  <!-- Traces -->

  <xsl:key name="port" match="m:input | m:output" use="@id"/>

  <!-- The path of the scope that an end lies in. A state has no ports, so a diagram in one sees
       those of the block around it. -->
  <xsl:template match="m:trace/@*" mode="scope">
    <xsl:param name="path"/>
    <xsl:variable name="states">
      <xsl:if test="not(key('diagram-block', concat(../../@origin, ' ', .))) and
                    ../../parent::*[self::m:state or self::m:parallel] and key('port', .)">
        <xsl:apply-templates select="../../.." mode="state-path"/>
      </xsl:if>
    </xsl:variable>
    <xsl:value-of select="substring($path, 1, string-length($path) - string-length($states))"/>
  </xsl:template>

  <!-- An end that names just a block means its `in` or `out`, or its only input or output. Where
       there is no such port the name is left as it is, for the loader to explain. -->
  <xsl:template match="m:trace/@*" mode="end">
    <xsl:param name="name" select="."/>
    <xsl:param name="written" select="."/>
    <xsl:variable name="block" select="key('diagram-block', concat(../../@origin, ' ', $name))[1]"/>
    <xsl:variable name="direction" select="substring('outin', 1 + 3 * (name() = 'to'), 3)"/>
    <xsl:value-of select="$written"/>
    <xsl:choose>
      <xsl:when test="$block/self::m:block or $block/self::m:use">
        <xsl:variable name="ports" select="($block | key('component', $block/@component))
                                           /*[local-name() = concat($direction, 'put')
                                              or @element = concat($direction, 'put')]"/>
        <xsl:if test="count($ports) = 1">
          <xsl:value-of select="concat('.', $ports/@id, $ports/@member)"/>
        </xsl:if>
      </xsl:when>
      <xsl:when test="$block/self::m:fmu">
        <xsl:variable name="ports" select="$block/m:interface/*[@role = concat($direction, 'put')]"/>
        <xsl:if test="count($ports) = 1"><xsl:value-of select="concat('.', $ports/@name)"/></xsl:if>
      </xsl:when>
      <xsl:when test="$block"><xsl:value-of select="concat('.', $direction)"/></xsl:when>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="m:trace">
    <xsl:param name="path"/>
    <xsl:variable name="id"><xsl:call-template name="arrow-id"/></xsl:variable>
    <xsl:variable name="from">
      <xsl:apply-templates select="@from" mode="scope">
        <xsl:with-param name="path" select="$path"/>
      </xsl:apply-templates>
      <xsl:apply-templates select="@from" mode="end"/>
    </xsl:variable>
    <xsl:variable name="to">
      <xsl:apply-templates select="@to" mode="scope">
        <xsl:with-param name="path" select="$path"/>
      </xsl:apply-templates>
      <xsl:apply-templates select="@to" mode="end"/>
    </xsl:variable>
    <xsl:choose>
      <xsl:when test="@delay">
        <block id="{$path}{$id}" kind="trace">
          <xsl:copy-of select="@delay | @initial | @label | @origin"/>
          <xsl:apply-templates select="." mode="library-ports"/>
        </block>
        <connector from="{$from}" to="{$path}{$id}.in" origin="{@origin}"/>
        <connector from="{$path}{$id}.out" to="{$to}" origin="{@origin}"/>
      </xsl:when>
      <xsl:otherwise>
        <connector id="{$path}{$id}" from="{$from}" to="{$to}">
          <xsl:copy-of select="@label | @origin"/>
        </connector>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
