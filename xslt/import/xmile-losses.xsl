<?xml version="1.0" encoding="UTF-8"?>
<!-- What an XMILE file may hold and MXL cannot: an error if the results would be wrong without it,
     and otherwise a warning. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" exclude-result-prefixes="host">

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
    <xsl:value-of select="concat('the &lt;', substring-after(local-name(), 'vendor-'),
                                 local-name(self::*[not(starts-with(local-name(), 'vendor-'))]), '&gt;')"/>
    <xsl:for-each select="(ancestor::*/@name | @resource)[last()]">
      <xsl:value-of select="concat(' of ', host:quoted(.))"/>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
