<?xml version="1.0" encoding="UTF-8"?>
<!-- XMILE from the values of a model (see xmile-values.xsl), to which the translation has added
     each <variable>, <table> and <dimension>. A variable that the model lacks, or keeps to itself,
     is marked as a helper, and gets no column when the file is imported. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" xmlns:rube="urn:rube:mxl:1"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:geo="urn:rube:geometry"
                xmlns:str="http://exslt.org/strings" xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"
                extension-element-prefixes="func" exclude-result-prefixes="host math geo str">
  <xsl:include href="points.xsl"/>
  <xsl:include href="xmile-views.xsl"/>

  <xsl:key name="value" match="value" use="@id"/>
  <xsl:key name="function" match="function" use="@name"/>

  <xsl:template match="/values">
    <xmile version="1.0">
      <header>
        <vendor>rube</vendor>
        <product version="{host:version()}">rube</product>
        <xsl:if test="dimension">
          <options>
            <xsl:for-each select="variable">
              <xsl:sort select="count(dim)" data-type="number" order="descending"/>
              <xsl:if test="position() = 1"><uses_arrays maximum_dimensions="{count(dim)}"/></xsl:if>
            </xsl:for-each>
          </options>
        </xsl:if>
        <xsl:if test="@name != ''"><name><xsl:value-of select="@name"/></name></xsl:if>
        <xsl:if test="caption">
          <caption>
            <xsl:for-each select="caption">
              <xsl:value-of select="concat(substring('&#10;', 1 div (position() > 1)), .)"/>
            </xsl:for-each>
          </caption>
        </xsl:if>
        <xsl:apply-templates select="header/@*" mode="note"/>
      </header>
      <xsl:apply-templates select="simulation"/>
      <xsl:if test="dimension">
        <dimensions><xsl:apply-templates select="dimension"/></dimensions>
      </xsl:if>
      <model>
        <variables>
          <xsl:apply-templates select="variable"/>
          <xsl:apply-templates select="table"/>
        </variables>
        <xsl:call-template name="views"/>
      </model>
    </xmile>
  </xsl:template>

  <!-- Without a step, the fixed solvers take a thousandth of the run. -->
  <xsl:template match="simulation">
    <xsl:variable name="start" select="concat(@start, substring('0', 1, not(@start)))"/>
    <xsl:variable name="dt">
      <xsl:value-of select="@step | @max-step[not(../@step)]"/>
      <xsl:if test="not(@step | @max-step)"><xsl:value-of select="(@end - $start) div 1000"/></xsl:if>
    </xsl:variable>
    <xsl:variable name="method"
                  select="normalize-space(substring('RK4  Euler', 1 + 5 * (@solver = 'euler'), 5))"/>
    <xsl:if test="../rate and (not(@solver = 'euler' or @solver = 'rk4') or @max-step != $dt or
                               not(@switches = 'stepped'))">
      <xsl:value-of select="host:warning(., concat('the XMILE is solved by ', $method,
        ' in fixed steps of ', $dt, ' that pass over any switch, so its results may differ'))"/>
    </xsl:if>
    <sim_specs method="{$method}">
      <xsl:if test="@units != ''">
        <xsl:attribute name="time_units"><xsl:value-of select="@units"/></xsl:attribute>
      </xsl:if>
      <start><xsl:value-of select="$start"/></start>
      <stop><xsl:value-of select="@end"/></stop>
      <dt><xsl:value-of select="$dt"/></dt>
    </sim_specs>
  </xsl:template>

  <xsl:template match="dimension[not(element[@name != string(position())])]">
    <dim name="{@name}" size="{count(element)}"/>
  </xsl:template>

  <xsl:template match="dimension">
    <dim name="{@name}">
      <xsl:for-each select="element"><elem name="{@name}"/></xsl:for-each>
    </dim>
  </xsl:template>

  <xsl:template match="variable">
    <xsl:element name="{@kind}">
      <xsl:copy-of select="@name"/>
      <xsl:if test="@helper"><xsl:attribute name="rube:helper">true</xsl:attribute></xsl:if>
      <xsl:if test="dim">
        <dimensions>
          <xsl:for-each select="dim"><dim name="{@name}"/></xsl:for-each>
        </dimensions>
      </xsl:if>
      <xsl:choose>
        <xsl:when test="equation != string(equation)">
          <xsl:for-each select="equation">
            <element subscript="{@subscript}"><eqn><xsl:value-of select="."/></eqn></element>
          </xsl:for-each>
        </xsl:when>
        <xsl:otherwise><eqn><xsl:value-of select="equation"/></eqn></xsl:otherwise>
      </xsl:choose>
      <xsl:for-each select="inflow | outflow">
        <xsl:element name="{name()}"><xsl:value-of select="."/></xsl:element>
      </xsl:for-each>
      <xsl:apply-templates select="key('value', @of)" mode="notes"/>
      <xsl:if test="@non-negative"><non_negative/></xsl:if>
    </xsl:element>
  </xsl:template>

  <xsl:template match="table">
    <gf name="{@name}" type="{@type}">
      <xpts><xsl:value-of select="@x"/></xpts>
      <ypts><xsl:value-of select="@y"/></ypts>
      <xsl:apply-templates select="key('function', @name)" mode="notes"/>
    </gf>
  </xsl:template>

  <!-- Notes. One such as `range.min` is an attribute of an element. -->

  <xsl:template match="*" mode="notes">
    <xsl:variable name="notes" select="@*"/>
    <xsl:apply-templates select="(@note-units | @note-doc)[. != '']" mode="note"/>
    <xsl:for-each select="str:tokenize('range scale format')">
      <xsl:variable name="parts" select="$notes[starts-with(name(), concat('note-', current(), '.'))]"/>
      <xsl:if test="$parts">
        <xsl:element name="{.}">
          <xsl:for-each select="$parts">
            <xsl:attribute name="{substring-after(name(), '.')}"><xsl:value-of select="."/></xsl:attribute>
          </xsl:for-each>
        </xsl:element>
      </xsl:if>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="@*" mode="note">
    <xsl:element name="{substring-after(name(), 'note-')}"><xsl:value-of select="."/></xsl:element>
  </xsl:template>
</xsl:stylesheet>
