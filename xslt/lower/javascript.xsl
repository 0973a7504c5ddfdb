<?xml version="1.0" encoding="UTF-8"?>
<!-- What a machine whose code is JavaScript has beyond others: a session that keeps its events, data
     for completions, and invocations. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns="urn:rube:dxl:1" exclude-result-prefixes="m">

  <xsl:template match="m:fsm/@lang" mode="session">
    <xsl:param name="path"/>
    <block id="{$path}(session)" kind="session">
      <xsl:copy-of select="../@label | ../@origin"/>
    </block>
  </xsl:template>

  <xsl:template match="@*" mode="javascript">
    <code name="{local-name()}" origin="{../@origin}" part="{local-name()}" lang="javascript">
      <xsl:value-of select="."/>
    </code>
  </xsl:template>

  <!-- A machine completes after the exit code of its final state, and a state after the entry code. -->
  <xsl:template match="m:final/@data" mode="session">
    <code name="entry" origin="{../@origin}" part="data" lang="javascript">
      <xsl:if test="../parent::m:fsm[not(parent::m:state)]">
        <xsl:attribute name="name">exit</xsl:attribute>
      </xsl:if>
      <xsl:value-of select="concat('_x.result(', ., '&#10;);')"/>
    </code>
  </xsl:template>

  <!-- Each block stands in an activity of its own, since only one of them is started. -->
  <xsl:template match="m:invoke">
    <xsl:param name="path"/>
    <xsl:variable name="id" select="concat($path, @id)"/>
    <block id="{$id}" kind="invoke">
      <xsl:copy-of select="@name | @idlocation | @type | @select | @data | @autoforward | @label | @origin"/>
      <xsl:for-each select="m:finalize"><xsl:call-template name="code"/></xsl:for-each>
    </block>
    <xsl:for-each select="m:block">
      <block id="{$id}.({@id})" kind="invoked">
        <xsl:copy-of select="@source | @origin"/>
      </block>
      <xsl:call-template name="scope">
        <xsl:with-param name="id" select="concat($id, '.(', @id, ').', @id)"/>
      </xsl:call-template>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
