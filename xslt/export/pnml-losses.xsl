<?xml version="1.0" encoding="UTF-8"?>
<!-- Reports of what PNML cannot carry, and of what other tools may not read. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" xmlns:m="urn:rube:mxl:1">

  <xsl:template match="@*" mode="ours-alone">
    <xsl:value-of select="host:warning(., concat('PNML has no place for this ', host:quoted(name()),
        ' of ', host:quoted(../@id), '; rube reads it back, but other tools will not'))"/>
  </xsl:template>

  <xsl:template match="*" mode="losses">
    <xsl:value-of select="host:warning(., concat('PNML cannot carry &lt;', local-name(), '>',
        substring(concat(' ', host:quoted(@id | @name)), 1 div boolean(@id | @name)),
        ', which is left out'))"/>
  </xsl:template>

  <xsl:template mode="losses" match="m:title | m:description | m:place"/>

  <xsl:template mode="losses" match="m:fbm | m:petri | m:block[descendant::m:petri]">
    <xsl:apply-templates select="*" mode="losses"/>
  </xsl:template>

  <xsl:template match="m:param" mode="losses">
    <xsl:variable name="value" select="host:value(@name)"/>
    <xsl:value-of select="host:warning(., concat('PNML has no parameters, so ', host:quoted(@name),
        ' is replaced by its value', substring(concat(', ', $value), 1 div boolean($value))))"/>
  </xsl:template>

  <xsl:template match="m:simulation" mode="losses">
    <xsl:for-each select="@*[not(namespace-uri())][not(contains(' origin start end limit warmup seed ',
                                                                concat(' ', name(), ' ')))]">
      <xsl:value-of select="host:warning(., concat('PNML cannot carry the setting ',
                                                   host:quoted(name()), ', which is left out'))"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="m:transition" mode="losses">
    <xsl:for-each select="@on">
      <xsl:value-of select="host:error(., concat('PNML cannot carry the trigger of ',
                                host:quoted(../@id), '; give it a delay or an arc instead'))"/>
    </xsl:for-each>
    <xsl:for-each select="@do | m:script">
      <xsl:value-of select="host:warning(., concat('PNML cannot carry the code of ',
                                                   host:quoted(../@id), ', which is left out'))"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:key name="arcs" match="m:arc" use="concat(../../@origin, ' ', @from, ' ', @to)"/>

  <xsl:template match="m:arc" mode="losses">
    <xsl:variable name="ends" select="concat(host:quoted(@from), ' to ', host:quoted(@to))"/>
    <xsl:if test="@type = 'inhibitor' or @type = 'reset'">
      <xsl:value-of select="host:warning(@type, concat('the ', @type, ' arc from ', $ends,
          ' is written as ProM writes it; a tool that knows only plain nets will take it for ',
          'a normal arc'))"/>
    </xsl:if>
    <xsl:if test="count(. | key('arcs', concat(../../@origin, ' ', @from, ' ', @to))[1]) > 1 or
                  (@type = 'read' and key('arcs', concat(../../@origin, ' ', @to, ' ', @from)))">
      <xsl:value-of select="host:warning(., concat('the arc from ', $ends, ' doubles another; ',
                                                   'other tools may add them up, or keep only one'))"/>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
