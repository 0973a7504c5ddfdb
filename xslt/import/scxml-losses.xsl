<?xml version="1.0" encoding="UTF-8"?>
<!-- What is wrong with a document of SCXML, or is not carried into MXL. This mode writes nothing. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:exsl="http://exslt.org/common" xmlns:str="http://exslt.org/strings"
                xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:sc="urn:rube:scxml"
                xmlns:host="urn:rube:host:1" exclude-result-prefixes="exsl s sc str host">

  <!-- What each element may hold and have, and needs. "a|b" stands for either, but not both. -->
  <xsl:variable name="grammar-text">
    <sc:rule for="scxml" has="initial name version datamodel binding"
             holds="state parallel final datamodel script initial transition"/>
    <sc:rule for="state" has="id initial"
             holds="onentry onexit transition initial state parallel final history datamodel invoke"/>
    <sc:rule for="parallel" has="id" holds="onentry onexit transition state parallel history datamodel invoke"/>
    <sc:rule for="final" has="id" holds="onentry onexit donedata"/>
    <sc:rule for="history" has="id type" holds="transition"/>
    <sc:rule for="initial" has="id" holds="transition"/>
    <sc:rule for="transition" has="event cond target type" holds="executable"/>
    <sc:rule for="onentry" holds="executable"/>
    <sc:rule for="onexit" holds="executable"/>
    <sc:rule for="finalize" holds="executable"/>
    <sc:rule for="raise" needs="event"/>
    <sc:rule for="if" needs="cond" holds="executable elseif else"/>
    <sc:rule for="elseif" needs="cond"/>
    <sc:rule for="else"/>
    <sc:rule for="foreach" needs="array item" has="index" holds="executable"/>
    <sc:rule for="log" has="label expr"/>
    <sc:rule for="datamodel" holds="data"/>
    <sc:rule for="data" needs="id" has="src|expr" holds="anything"/>
    <sc:rule for="assign" needs="location" has="expr" holds="anything"/>
    <sc:rule for="donedata" holds="content param"/>
    <sc:rule for="content" has="expr" holds="anything"/>
    <sc:rule for="param" needs="name" has="expr|location"/>
    <sc:rule for="script" has="src"/>
    <sc:rule for="send" holds="content param"
             has="event|eventexpr target|targetexpr type|typeexpr id|idlocation delay|delayexpr namelist"/>
    <sc:rule for="cancel" needs="sendid|sendidexpr"/>
    <sc:rule for="invoke" holds="content param finalize chart"
             has="type|typeexpr src|srcexpr id|idlocation namelist autoforward"/>
    <sc:rule for="chart" has="name source" holds="scxml"/>
  </xsl:variable>
  <xsl:variable name="grammar" select="exsl:node-set($grammar-text)/sc:rule"/>
  <xsl:variable name="executable" select="'raise if foreach log assign script send cancel'"/>

  <xsl:template match="s:*" mode="losses">
    <xsl:variable name="rule" select="$grammar[@for = local-name(current())]"/>
    <xsl:call-template name="check-attributes"><xsl:with-param name="rule" select="$rule"/></xsl:call-template>
    <xsl:apply-templates select="." mode="particulars"/>
    <xsl:if test="not($rule/@holds = 'anything')">
      <xsl:variable name="allowed" select="concat(' ', str:replace(string($rule/@holds), 'executable', $executable), ' ')"/>
      <xsl:for-each select="*">
        <xsl:choose>
          <xsl:when test="self::s:* and not(contains($allowed, concat(' ', local-name(), ' ')))">
            <xsl:value-of select="host:error(., concat('SCXML has no &lt;', local-name(), '> in &lt;', local-name(..), '>'))"/>
          </xsl:when>
          <xsl:otherwise><xsl:apply-templates select="." mode="losses"/></xsl:otherwise>
        </xsl:choose>
      </xsl:for-each>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="losses">
    <xsl:if test="local-name() != 'editorinfo'">
      <xsl:value-of select="host:warning(., concat('&lt;', name(), '> is an extension of SCXML, and is left out'))"/>
    </xsl:if>
  </xsl:template>

  <xsl:template name="check-attributes">
    <xsl:param name="rule"/>
    <xsl:variable name="element" select="."/>
    <xsl:variable name="known" select="translate(concat(' rube-origin ', $rule/@needs, ' ', $rule/@has, ' '), '|', ' ')"/>
    <xsl:for-each select="@*[not(contains(name(), ':') or contains($known, concat(' ', name(), ' ')))]">
      <xsl:value-of select="host:warning(., concat('&lt;', local-name(..), '> has no attribute ', host:quoted(name()),
                                                   ' in SCXML, so it is left out'))"/>
    </xsl:for-each>
    <xsl:if test="$rule/@needs or contains($rule/@has, '|')">
      <xsl:for-each select="str:tokenize(concat($rule/@needs, ' ', $rule/@has))">
        <xsl:variable name="given" select="$element/@*[contains(concat('|', current(), '|'), concat('|', name(), '|'))]"/>
        <xsl:variable name="choice" select="str:replace(host:quoted(.), '|', &quot;' or '&quot;)"/>
        <xsl:if test="$given[2]">
          <xsl:value-of select="host:error($given[2], concat('&lt;', local-name($element), '> takes ', $choice, ', but not both'))"/>
        </xsl:if>
        <xsl:if test="not($given) and contains(concat(' ', $rule/@needs, ' '), concat(' ', ., ' '))">
          <xsl:value-of select="host:error($element, concat('&lt;', local-name($element), '> needs the attribute ', $choice))"/>
        </xsl:if>
      </xsl:for-each>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="particulars"/>

  <xsl:template match="s:scxml" mode="particulars">
    <xsl:if test="@datamodel[. != 'ecmascript' and . != 'null'] and
                  (.//s:script or .//s:data or .//s:*/@*[name() = 'cond' or contains(name(), 'expr')])">
      <xsl:value-of select="host:error(@datamodel, concat('the data model ', host:quoted(@datamodel),
          ' is not supported; write the expressions for ecmascript or null'))"/>
    </xsl:if>
    <xsl:if test="@binding[. != 'early' and . != 'late']">
      <xsl:value-of select="host:error(@binding, 'the binding is early or late')"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="s:state | s:initial" mode="particulars">
    <xsl:if test="s:initial[2] or (s:initial and @initial)">
      <xsl:value-of select="host:error(s:initial[last()], 'this state already says where it starts')"/>
    </xsl:if>
    <xsl:if test="self::s:initial[count(s:transition) != 1 or s:transition[@event or @cond or not(@target)]]">
      <xsl:value-of select="host:error(., '&lt;initial> takes one transition, with a target and no event or condition')"/>
    </xsl:if>
    <xsl:if test="(normalize-space(@initial) or s:initial) and not(s:state or s:parallel or s:final)">
      <xsl:value-of select="host:warning(., 'this state holds no states to start in, so its initial one is left out')"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="s:send | s:donedata" mode="particulars">
    <xsl:if test="s:content and (s:param or normalize-space(@namelist))">
      <xsl:value-of select="host:error(s:content, 'data is given by &lt;content> or by parameters, but not by both')"/>
    </xsl:if>
    <xsl:if test="contains(@type, 'BasicHTTP') or @type = 'basichttp'">
      <xsl:value-of select="host:warning(@type, 'a model opens no connections, so this will raise error.execution')"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="s:else" mode="particulars">
    <xsl:for-each select="following-sibling::*[self::s:else or self::s:elseif][1]">
      <xsl:value-of select="host:error(., 'no branch can follow &lt;else>')"/>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
