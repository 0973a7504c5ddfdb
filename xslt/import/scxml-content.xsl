<?xml version="1.0" encoding="UTF-8"?>
<!-- The executable content of SCXML as JavaScript, one statement to a line. The parameter `margin`
     is a line break with the indentation of the statement. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:str="http://exslt.org/strings" xmlns:s="http://www.w3.org/2005/07/scxml"
                xmlns:sc="urn:rube:scxml" xmlns:host="urn:rube:host:1" xmlns="urn:rube:mxl:1"
                exclude-result-prefixes="s sc str host">

  <!-- An element of MXL for a block of content, unless that is empty. -->
  <xsl:template name="code">
    <xsl:param name="element"/>
    <xsl:param name="content" select="*"/>
    <xsl:param name="origin" select="@rube-origin"/>
    <xsl:variable name="depth" select="count(ancestor-or-self::*) + count(self::s:transition | self::s:scxml)"/>
    <xsl:variable name="margin" select="concat('&#10;', str:padding(2 * $depth))"/>
    <xsl:variable name="text">
      <xsl:apply-templates select="$content" mode="line">
        <xsl:with-param name="margin" select="concat($margin, '  ')"/>
      </xsl:apply-templates>
    </xsl:variable>
    <xsl:variable name="bare" select="substring($text, string-length($margin) + 3)"/>
    <xsl:if test="normalize-space($text)">
      <xsl:element name="{$element}">
        <xsl:attribute name="origin"><xsl:value-of select="$origin"/></xsl:attribute>
        <xsl:choose>
          <xsl:when test="contains($bare, '&#10;')"><xsl:value-of select="concat($text, $margin)"/></xsl:when>
          <xsl:otherwise><xsl:value-of select="$bare"/></xsl:otherwise>
        </xsl:choose>
      </xsl:element>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="line"/>

  <xsl:template match="s:raise | s:log | s:assign | s:script | s:send | s:cancel | s:if | s:foreach" mode="line">
    <xsl:param name="margin"/>
    <xsl:value-of select="$margin"/>
    <xsl:apply-templates select="." mode="statement">
      <xsl:with-param name="margin" select="$margin"/>
    </xsl:apply-templates>
  </xsl:template>

  <xsl:template match="s:raise" mode="statement">
    <xsl:value-of select="concat($x, 'raise(', host:quoted(normalize-space(@event)), ');')"/>
  </xsl:template>

  <xsl:template match="s:log" mode="statement">
    <xsl:value-of select="concat($x, 'log(', host:quoted(@label))"/>
    <xsl:if test="normalize-space(@expr)"><xsl:value-of select="concat(', ', sc:expression(@expr))"/></xsl:if>
    <xsl:text>);</xsl:text>
  </xsl:template>

  <xsl:template match="s:assign" mode="statement">
    <xsl:variable name="value" select="sc:content(.)"/>
    <xsl:value-of select="sc:assignment(@location, concat($value, substring('undefined', 1 div not($value))))"/>
  </xsl:template>

  <!-- The body of a loop is a function, in which a script's declarations would be local. -->
  <xsl:template match="s:script" mode="statement">
    <xsl:value-of select="host:statements(., $x, substring('local', 1 div boolean(ancestor::s:foreach)))"/>
  </xsl:template>

  <xsl:template match="s:cancel" mode="statement">
    <xsl:value-of select="concat($x, 'cancel(', sc:value(@sendid | @sendidexpr), ');')"/>
  </xsl:template>

  <xsl:template match="s:send" mode="statement">
    <xsl:variable name="terms">
      <xsl:for-each select="@idlocation">
        <xsl:value-of select="concat(', id: ', sc:expression(.), ' = ', $x, 'newId()')"/>
      </xsl:for-each>
      <xsl:apply-templates select="@event | @eventexpr" mode="term"/>
      <xsl:apply-templates select="@target | @targetexpr | @type | @typeexpr | @id | @delay | @delayexpr" mode="term"/>
      <xsl:if test="normalize-space(@namelist) or s:param or s:content">
        <xsl:text>, data: </xsl:text>
        <xsl:call-template name="payload"/>
      </xsl:if>
    </xsl:variable>
    <xsl:value-of select="concat($x, 'send({', substring($terms, 3), '});')"/>
  </xsl:template>

  <xsl:template match="@*" mode="term">
    <xsl:value-of select="concat(', ', substring-before(concat(local-name(), 'expr'), 'expr'), ': ', sc:value(.))"/>
  </xsl:template>

  <xsl:template match="s:if" mode="statement">
    <xsl:param name="margin"/>
    <xsl:value-of select="concat('if (', sc:expression(@cond), ') {')"/>
    <xsl:for-each select="*">
      <xsl:choose>
        <xsl:when test="self::s:elseif">
          <xsl:value-of select="concat($margin, '} else if (', sc:expression(@cond), ') {')"/>
        </xsl:when>
        <xsl:when test="self::s:else"><xsl:value-of select="concat($margin, '} else {')"/></xsl:when>
        <xsl:otherwise>
          <xsl:apply-templates select="." mode="line">
            <xsl:with-param name="margin" select="concat($margin, '  ')"/>
          </xsl:apply-templates>
        </xsl:otherwise>
      </xsl:choose>
    </xsl:for-each>
    <xsl:value-of select="concat($margin, '}')"/>
  </xsl:template>

  <xsl:template match="s:foreach" mode="statement">
    <xsl:param name="margin"/>
    <xsl:value-of select="concat($x, 'foreach(', sc:expression(@array), ', ', host:quoted(@item), ', ')"/>
    <xsl:choose>
      <xsl:when test="@index"><xsl:value-of select="host:quoted(@index)"/></xsl:when>
      <xsl:otherwise>null</xsl:otherwise>
    </xsl:choose>
    <xsl:text>, function () {</xsl:text>
    <xsl:apply-templates select="*" mode="line">
      <xsl:with-param name="margin" select="concat($margin, '  ')"/>
    </xsl:apply-templates>
    <xsl:value-of select="concat($margin, '});')"/>
  </xsl:template>
</xsl:stylesheet>
