<?xml version="1.0" encoding="UTF-8"?>
<!-- Reports each element of a model that SCXML cannot carry: with an error if the machine would
     behave otherwise without it, and else with a warning. What is unknown here is an error. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1"
                xmlns:str="http://exslt.org/strings" exclude-result-prefixes="m host str">

  <xsl:template match="/m:mxl">
    <checked><xsl:apply-templates select="*"/></checked>
  </xsl:template>

  <xsl:template match="*" mode="name">
    <xsl:value-of select="concat('&lt;', local-name(), '>')"/>
    <xsl:for-each select="(@id | @name | @href)[1]">
      <xsl:value-of select='concat(" &apos;", ., "&apos;")'/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="*" name="refuse">
    <xsl:param name="why"/>
    <xsl:variable name="name"><xsl:apply-templates select="." mode="name"/></xsl:variable>
    <xsl:value-of select="host:error(., concat('SCXML cannot carry ', $name, $why))"/>
  </xsl:template>

  <xsl:template name="leave-out" match="m:scene | m:simulation | m:experiment | m:component
                                        | m:tally | m:activity | m:resource">
    <xsl:param name="why"/>
    <xsl:variable name="name"><xsl:apply-templates select="." mode="name"/></xsl:variable>
    <xsl:value-of select="host:warning(., concat($name, ' is left out of the SCXML', $why))"/>
  </xsl:template>

  <!-- What is carried -->

  <xsl:template priority="1" match="m:scene[m:diagram][not(@*[name() != 'origin'] or
                                    *[not(self::m:diagram)] or */m:sign or */m:arrow)]"/>

  <xsl:template match="m:fsm | m:state | m:parallel | m:final | m:history | m:invoke
                       | m:invoke/m:block[m:fsm/@lang = 'javascript']">
    <xsl:apply-templates select="@lang | *"/>
  </xsl:template>

  <xsl:template match="m:title | m:description | m:import | m:var | m:param | m:enum | m:function
                       | m:mxl/m:input | m:mxl/m:output | m:entry | m:exit | m:transition
                       | m:finalize | m:fsm[@lang = 'javascript'][not(parent::m:state)]/m:script">
    <xsl:apply-templates select="(. | m:script)[not(self::m:var)]/@lang"/>
  </xsl:template>

  <xsl:template match="@lang">
    <xsl:if test="(. = 'javascript') != (ancestor::m:fsm[not(parent::m:state)][1]/@lang = 'javascript')">
      <xsl:value-of select="host:error(., 'SCXML has one language for a chart; write this code in that of its machine')"/>
    </xsl:if>
  </xsl:template>

  <!-- What is carried only in some forms -->

  <xsl:template match="m:mxl/m:output[@value]" priority="1">
    <xsl:call-template name="leave-out">
      <xsl:with-param name="why">, which has no signals; send() carries a value out</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:mxl/m:input[@type = 'token']" priority="1">
    <xsl:call-template name="refuse">
      <xsl:with-param name="why">, since it has no tokens</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:script" priority="-0.25">
    <xsl:call-template name="refuse">
      <xsl:with-param name="why">; move its code into an &lt;entry> or a transition</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <xsl:template priority="2" match="m:invoke//m:param | m:invoke//m:enum | m:invoke//m:function
      | m:invoke//m:var[not(@lang = 'javascript')] | m:invoke//m:transition[@after or @when]">
    <xsl:call-template name="refuse">
      <xsl:with-param name="why"> in an invoked chart, unless all of it is JavaScript</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:during">
    <xsl:call-template name="refuse">
      <xsl:with-param name="why">, since it has no ticks; loop through a state with 'after'</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <!-- SCXML would run it as the chart ends. -->
  <xsl:template match="m:mxl/m:fsm[not(@lang = 'javascript')]/m:final/m:exit" priority="1">
    <xsl:call-template name="leave-out">
      <xsl:with-param name="why">, since the run ends before it</xsl:with-param>
    </xsl:call-template>
  </xsl:template>

  <!-- A condition of SCXML is enabled for as long as it holds, and not just as it becomes true. -->
  <xsl:template match="m:transition[@when and (@if or not(@to) or @type = 'internal')]" priority="1">
    <xsl:value-of select='host:error(@when, concat("SCXML cannot carry a &apos;when&apos; that has an ",
        "&apos;if&apos; or does not leave its state, since it cannot tell when a condition becomes true"))'/>
  </xsl:template>

  <xsl:key name="arrivals" match="m:transition" use="str:tokenize(@to)"/>
  <xsl:key name="defaults" match="m:state | m:fsm" use="str:tokenize(@initial)"/>

  <xsl:template match="m:history[@type = 'none']" priority="1">
    <xsl:variable name="machine" select="ancestor::m:fsm[not(parent::m:state)][1]"/>
    <xsl:variable name="parent" select=".. | parent::m:fsm/.."/>
    <xsl:variable name="users" select="(key('arrivals', @id) | key('defaults', @id))
        [count(ancestor-or-self::m:fsm[not(parent::m:state)][1] | $machine) = 1]"/>
    <xsl:if test="count($users | $parent) != count($parent) or $users[normalize-space(@initial) != current()/@id]">
      <xsl:call-template name="refuse">
        <xsl:with-param name="why">, which remembers nothing, except as the 'initial' of its parent</xsl:with-param>
      </xsl:call-template>
    </xsl:if>
    <xsl:apply-templates select="*"/>
  </xsl:template>
</xsl:stylesheet>
