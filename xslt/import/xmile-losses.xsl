<?xml version="1.0" encoding="UTF-8"?>
<!-- What an XMILE file may hold and MXL cannot: an error if the results would be wrong without it,
     and otherwise a warning. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" xmlns:exsl="http://exslt.org/common"
                xmlns:set="http://exslt.org/sets" exclude-result-prefixes="host exsl set">

  <xsl:template match="/*" mode="losses">
    <xsl:variable name="variables" select="(model | model/variables | macro/variables)/*"/>
    <xsl:if test="$main and not($specs/stop)">
      <xsl:value-of select="host:error(($specs | .)[last()],
                                       'the model needs &lt;sim_specs&gt; with a &lt;stop&gt;')"/>
    </xsl:if>
    <xsl:apply-templates mode="refuse" select="
      $variables/queue | $variables/oven | $variables/vendor-oven | $variables/leak |
      $variables/init_eqn | $variables/vendor-init_eqn | $variables/overflow |
      $variables/multiplier | $variables/event_poster[.//@sim_action = 'stop'] |
      $variables/conveyor/*[self::sample or self::arrest] |
      $variables/conveyor/*[self::capacity or self::in_limit][host:key(.) != 'inf'] |
      $variables[self::module]/dimensions[dim] | macro/sim_specs | macro/variables/module"/>
    <xsl:for-each select="model[@encryption-scheme]">
      <xsl:value-of select="host:error(., 'this model is encrypted; save it without a password')"/>
    </xsl:for-each>
    <xsl:for-each select="model[@resource][not(variables/*)]">
      <xsl:value-of select="host:error(., &quot;give this 'resource' to the &lt;module> that uses the model&quot;)"/>
    </xsl:for-each>
    <xsl:for-each select="$variables[conveyor][outflow[2] or not(conveyor/len)]">
      <xsl:value-of select="host:error(., concat('the conveyor ', host:quoted(@name),
                            ' can be imported only with a &lt;len&gt; and at most one outflow'))"/>
    </xsl:for-each>
    <xsl:apply-templates mode="drop" select="
      $variables/event_poster[not(.//@sim_action = 'stop')] |
      data/*[not(@enabled = 'false')] |
      model/sim_specs[count(. | $specs) = 2][normalize-space() != normalize-space($specs)]"/>
    <xsl:for-each select="header/options/uses_arrays/@invalid_index_value[. != '0']">
      <xsl:value-of select="host:warning(., concat('an element that does not exist is read as 0, ',
                                                   'not as ', .))"/>
    </xsl:for-each>
    <xsl:for-each select="model[count(. | $main) = 2][not(@from-file or key('module', host:key(@name)))]">
      <xsl:value-of select="host:warning(., concat('the model ', host:quoted(@name),
                                         ' is left out, since no module uses it'))"/>
    </xsl:for-each>
    <xsl:call-template name="trimmings"/>
  </xsl:template>

  <xsl:template match="*" mode="refuse">
    <xsl:variable name="what"><xsl:call-template name="describe"/></xsl:variable>
    <xsl:value-of select="host:error(., concat($what, ' cannot be imported'))"/>
  </xsl:template>

  <xsl:template match="*" mode="drop">
    <xsl:variable name="what"><xsl:call-template name="describe"/></xsl:variable>
    <xsl:value-of select="host:warning(., concat($what, ' is left out'))"/>
  </xsl:template>

  <xsl:template name="describe">
    <xsl:text>the </xsl:text>
    <xsl:call-template name="tag"/>
    <xsl:for-each select="(ancestor::*/@name | @resource)[last()]">
      <xsl:value-of select="concat(' of ', host:quoted(.))"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="tag">
    <xsl:value-of select="concat('&lt;', substring(name(), 1 + 7 * starts-with(name(), 'vendor-')), '>')"/>
  </xsl:template>

  <!-- Nearly every file has some of these, so they share one warning, which names each kind once. -->

  <xsl:template name="trimmings">
    <xsl:variable name="found"><xsl:apply-templates select="*" mode="trimmings"/></xsl:variable>
    <xsl:variable name="kinds" select="set:distinct(exsl:node-set($found)/*)"/>
    <xsl:variable name="list">
      <xsl:for-each select="$kinds">
        <xsl:value-of select="concat(substring(', ', 1 div (position() > 1)), .)"/>
      </xsl:for-each>
    </xsl:variable>
    <xsl:if test="$kinds">
      <xsl:variable name="first" select="string($kinds/@origin)"/>
      <xsl:value-of select="host:warning(descendant::*[@rube-origin = $first],
                                         concat('left out, with no effect on the results: ', $list))"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="*" mode="trimmings">
    <xsl:if test="* or normalize-space() or @*[name() != 'rube-origin' and name() != 'from-file']">
      <kind origin="{@rube-origin}"><xsl:call-template name="tag"/></kind>
    </xsl:if>
  </xsl:template>

  <xsl:template mode="trimmings" match="header | model | macro | variables | stock | flow | aux | module |
                                        views | view | stacked_container">
    <xsl:apply-templates select="*" mode="trimmings"/>
  </xsl:template>

  <!-- What is read, or reported above. -->
  <xsl:template mode="trimmings" match="header/*[not(self::contact or self::image)] | sim_specs |
                    dimensions | behavior | data | parm | eqn | gf | element | inflow | outflow | connect |
                    non_negative | conveyor | event_poster | variables/*/doc | units | range | scale |
                    format | view/stock | view/flow | view/aux | view/module | alias | connector"
                priority="1"/>

  <!-- What concerns only the editor. -->
  <xsl:template mode="trimmings" match="/*/*[starts-with(name(), 'vendor-')] | vendor-dependencies |
                                        style | default_format | simulation_delay"/>
</xsl:stylesheet>
