<?xml version="1.0" encoding="UTF-8"?>
<!-- The data, actions and invocations of a chart. Each has its code ready in a child <as>. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1"
                xmlns="http://www.w3.org/2005/07/scxml" exclude-result-prefixes="m host">

  <xsl:key name="invoked" match="m:invoke/m:block" use="@source"/>

  <!-- Executable content -->

  <!-- A message that has nowhere to go is no fault in our own language. -->
  <xsl:template match="m:as" mode="content">
    <xsl:if test="not(ancestor::m:fsm/@lang = 'javascript')
                  and .//*[descendant-or-self::m:send]/following-sibling::*[1]
                  [not(self::m:send or self::m:else or self::m:elseif)]">
      <xsl:value-of select="host:warning(.., concat('unless another chart invokes this one, ',
          'send() fails in SCXML and the rest of this code is skipped; send last'))"/>
    </xsl:if>
    <xsl:copy-of select="@*"/>
    <xsl:apply-templates mode="content"/>
  </xsl:template>

  <xsl:template match="*" mode="content">
    <xsl:element name="{local-name()}">
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates mode="content"/>
    </xsl:element>
  </xsl:template>

  <!-- XML that is invoked is written from the block that runs in its place. -->
  <xsl:template match="m:xml" mode="content">
    <xsl:variable name="block" select="key('invoked', @text)[1]"/>
    <xsl:apply-templates select="$block/m:fsm" mode="chart"/>
    <xsl:copy-of select="*[not($block)]"/>
  </xsl:template>

  <xsl:template match="m:entry | m:exit">
    <xsl:element name="on{local-name()}"><xsl:apply-templates select="m:as" mode="content"/></xsl:element>
  </xsl:template>

  <xsl:template match="m:mxl/m:fsm[not(@lang = 'javascript')]/m:final/m:exit"/>

  <!-- Data. That of all scopes stands at the top, and a state gives its own their first values. -->

  <xsl:template match="m:mxl | m:block" mode="data">
    <xsl:variable name="depth" select="count(ancestor::m:invoke)"/>
    <xsl:variable name="scopes" select=". | m:fsm//*[self::m:state or self::m:parallel]
                                                    [count(ancestor::m:invoke) = $depth]"/>
    <xsl:variable name="data" select="$scopes/*[self::m:var or self::m:param or self::m:enum]"/>
    <xsl:variable name="filed" select="$scopes/m:invoke[@select]/m:block[not(starts-with(@source, '&lt;'))]"/>
    <xsl:if test="$data or $filed">
      <datamodel>
        <xsl:apply-templates select="$data[@order]" mode="data">
          <xsl:sort select="@order" data-type="number"/>
        </xsl:apply-templates>
        <xsl:apply-templates select="$data[not(@order)]" mode="data"/>
        <xsl:for-each select="$filed">
          <data id="{host:name('', 'chart', generate-id())}"><xsl:apply-templates select="m:fsm" mode="chart"/></data>
        </xsl:for-each>
      </datamodel>
    </xsl:if>
    <xsl:if test="m:function/@order or m:fsm/m:script">
      <script>
        <xsl:for-each select="m:function[@order]">
          <xsl:value-of select="concat(substring('&#10;', position()), ., '&#10;')"/>
        </xsl:for-each>
        <xsl:value-of select="m:fsm/m:script/m:as"/>
      </script>
    </xsl:if>
  </xsl:template>

  <xsl:template match="m:var | m:param | m:enum" mode="data">
    <xsl:apply-templates select="@label" mode="note"/>
    <data>
      <xsl:attribute name="id"><xsl:apply-templates select="." mode="id"/></xsl:attribute>
      <xsl:if test="not(@late or self::m:var[parent::m:state or parent::m:parallel])">
        <xsl:apply-templates select="m:as" mode="content"/>
      </xsl:if>
    </data>
  </xsl:template>

  <xsl:template match="m:var | m:param | m:enum" mode="assign">
    <assign>
      <xsl:attribute name="location"><xsl:apply-templates select="." mode="id"/></xsl:attribute>
      <xsl:if test="not(@value)"><xsl:attribute name="expr">undefined</xsl:attribute></xsl:if>
      <xsl:apply-templates select="m:as" mode="content"/>
    </assign>
  </xsl:template>

  <!-- Processors disagree on whether the global script runs before the data gets its values. -->
  <xsl:variable name="late" select="//*[@late and (parent::m:mxl or not(self::m:var))]"/>
  <xsl:variable name="final-at-once" select="/m:mxl/m:fsm/m:final
      [@id = normalize-space((../@initial | ../m:state/@id | ../m:parallel/@id | ../m:final/@id)[1])]"/>

  <xsl:template name="assign-late">
    <xsl:if test="$late">
      <onentry>
        <xsl:apply-templates select="$late" mode="assign">
          <xsl:sort select="@order" data-type="number"/>
        </xsl:apply-templates>
      </onentry>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="restart">
    <xsl:if test="generate-id() = generate-id($final-at-once)"><xsl:call-template name="assign-late"/></xsl:if>
    <xsl:if test="m:var or $model/@state">
      <onentry>
        <xsl:if test="$model/@state">
          <assign location="{$model/@state}" expr="{host:quoted(@id)}"/>
        </xsl:if>
        <xsl:apply-templates select="m:var" mode="assign">
          <xsl:sort select="@order" data-type="number"/>
        </xsl:apply-templates>
      </onentry>
    </xsl:if>
  </xsl:template>

  <!-- Invocations -->

  <xsl:template match="m:invoke">
    <xsl:apply-templates select="m:description" mode="note"/>
    <invoke>
      <xsl:copy-of select="m:as/@*[name() != 'select'] | @autoforward"/>
      <xsl:for-each select="m:as[not(../m:block)]/@select">
        <xsl:attribute name="srcexpr"><xsl:value-of select="."/></xsl:attribute>
      </xsl:for-each>
      <xsl:apply-templates select="m:as/*" mode="content"/>
      <xsl:if test="m:block">
        <content><xsl:apply-templates select="." mode="choice"/></content>
      </xsl:if>
      <xsl:for-each select="m:finalize[m:as/*]">
        <finalize><xsl:apply-templates select="m:as" mode="content"/></finalize>
      </xsl:for-each>
    </invoke>
  </xsl:template>

  <xsl:template match="m:invoke" mode="choice">
    <xsl:apply-templates select="m:block[1]/m:fsm" mode="chart"/>
  </xsl:template>

  <!-- Charts that came from other files are data, so that the result stands alone. -->
  <xsl:template match="m:invoke[@select]" mode="choice">
    <xsl:variable name="filed" select="m:block[not(starts-with(@source, '&lt;'))]"/>
    <xsl:attribute name="expr">
      <xsl:for-each select="$filed">
        <xsl:value-of select="concat('(', ../m:as/@select, ') == ', host:quoted(@source), ' ? ',
                                     host:name('', 'chart', generate-id()), ' : ')"/>
      </xsl:for-each>
      <xsl:value-of select="m:as/@select"/>
    </xsl:attribute>
  </xsl:template>
</xsl:stylesheet>
