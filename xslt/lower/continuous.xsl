<?xml version="1.0" encoding="UTF-8"?>
<!-- Equations: a block for each rate, let, lag, difference equation and state event. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:key name="equations" match="m:rate | m:difference"
           use="concat(../../@origin, ' ', local-name(), ' ', @var)"/>

  <xsl:template match="m:continuous">
    <xsl:param name="path"/>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="*"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:rate | m:difference">
    <xsl:param name="path"/>
    <xsl:variable name="number">
      <xsl:call-template name="twin-number">
        <xsl:with-param name="twins"
                        select="key('equations', concat(../../@origin, ' ', local-name(), ' ', @var))"/>
      </xsl:call-template>
    </xsl:variable>
    <block id="{$path}{local-name()}({@var}){$number}" kind="{local-name()}">
      <xsl:copy-of select="@var | @value | @from | @to | @origin"/>
    </block>
  </xsl:template>

  <xsl:template match="m:let">
    <xsl:param name="path"/>
    <block id="{$path}{@name}" kind="let">
      <xsl:copy-of select="@size | @value | @label | @origin"/>
    </block>
  </xsl:template>

  <xsl:template match="m:lag">
    <xsl:param name="path"/>
    <block id="{$path}{@name}" kind="lag">
      <xsl:copy-of select="@value | @by | @initial | @label | @origin"/>
    </block>
  </xsl:template>

  <xsl:template match="m:continuous/m:event">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="state-event">
      <xsl:copy-of select="@when | @direction | @tolerance | @do | @label | @origin"/>
      <port id="out" dir="out"/>
      <xsl:call-template name="scripts-to-do"/>
    </block>
  </xsl:template>
</xsl:stylesheet>
