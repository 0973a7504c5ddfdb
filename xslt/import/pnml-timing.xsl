<?xml version="1.0" encoding="UTF-8"?>
<!-- When the transitions of a net fire, which PNML leaves to each tool. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:host="urn:rube:host:1" xmlns:pn="urn:rube:pnml" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="str host pn">

  <!-- ==== The net ==== -->

  <func:function name="pn:is-ours">
    <xsl:param name="net"/>
    <func:result select="boolean($net/toolspecific[@tool = 'rube'])"/>
  </func:function>

  <func:function name="pn:distribution">
    <xsl:param name="transition"/>
    <xsl:variable name="type" select="pn:lower(normalize-space(
                                          pn:stochastic($transition, 'distributionType')))"/>
    <func:result select="substring($type, 1 div ($type != 'immediate' and $type != 'undefined'))"/>
  </func:function>

  <!-- PIPE's first versions know only rates. -->
  <func:function name="pn:has-rate">
    <xsl:param name="transition"/>
    <func:result select="pn:is-true($transition/timed) or
                         ($transition/rate and not($transition/timed))"/>
  </func:function>

  <!-- A net without times is played as a token game. -->
  <xsl:template name="pace">
    <xsl:choose>
      <xsl:when test="pn:is-ours(.)">
        <xsl:apply-templates select="pn:own(., 'pace')" mode="attribute"/>
      </xsl:when>
      <xsl:when test="not(descendant::transition[pn:has-rate(.) or pn:distribution(.)])">
        <xsl:attribute name="pace">1</xsl:attribute>
      </xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- Most nets would run for ever, and no dialect says how long they should. -->
  <xsl:template name="simulation">
    <xsl:variable name="settings" select="$nets[1]/toolspecific[@tool = 'rube']/property[
                      contains(' start end limit warmup seed ', concat(' ', @key, ' '))]"/>
    <xsl:choose>
      <xsl:when test="$settings">
        <simulation><xsl:apply-templates select="$settings" mode="attribute"/></simulation>
      </xsl:when>
      <xsl:when test="not(pn:is-ours($nets[1]))"><simulation limit="100"/></xsl:when>
    </xsl:choose>
  </xsl:template>

  <!-- ==== Transitions ==== -->

  <xsl:template name="timing">
    <xsl:variable name="own-delay" select="pn:own(., 'after')"/>
    <xsl:choose>
      <xsl:when test="$own-delay"><xsl:apply-templates select="$own-delay" mode="attribute"/></xsl:when>
      <xsl:when test="pn:has-rate(.)"><xsl:call-template name="rate"/></xsl:when>
      <xsl:when test="pn:distribution(.)">
        <xsl:attribute name="after"><xsl:call-template name="distribution"/></xsl:attribute>
      </xsl:when>
      <xsl:when test="rate">
        <xsl:call-template name="attribute">
          <xsl:with-param name="name" select="'weight'"/>
          <xsl:with-param name="value" select="pn:rate(.)"/>
          <xsl:with-param name="default" select="1"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:call-template name="attribute">
          <xsl:with-param name="name" select="'weight'"/>
          <xsl:with-param name="value" select="normalize-space(pn:stochastic(., 'weight'))"/>
          <xsl:with-param name="default" select="1"/>
        </xsl:call-template>
      </xsl:otherwise>
    </xsl:choose>
    <!-- Exponential delays never tie, so that their priorities say nothing. -->
    <xsl:if test="not(pn:has-rate(.))">
      <xsl:call-template name="attribute">
        <xsl:with-param name="name" select="'priority'"/>
        <xsl:with-param name="value" select="pn:text((priority | pn:stochastic(., 'priority') |
                                                 toolspecific[@tool = 'Petri.NET']/priority)[1])"/>
        <xsl:with-param name="default" select="0"/>
      </xsl:call-template>
    </xsl:if>
    <xsl:apply-templates mode="attribute" select="toolspecific[@tool = 'rube']/property[
                             @key = 'if' or @key = 'weight' or @key = 'servers']"/>
  </xsl:template>

  <!-- ==== PIPE ==== -->

  <xsl:template name="rate">
    <xsl:variable name="rate" select="pn:rate(.)"/>
    <xsl:attribute name="after">
      <xsl:choose>
        <xsl:when test="$rate = 0">inf</xsl:when>
        <xsl:when test="$rate = 1 or $rate = ''">exponential(1)</xsl:when>
        <xsl:when test="translate($rate, '+-*/', '') = $rate">
          <xsl:value-of select="concat('exponential(1 / ', $rate, ')')"/>
        </xsl:when>
        <xsl:otherwise><xsl:value-of select="concat('exponential(1 / (', $rate, '))')"/></xsl:otherwise>
      </xsl:choose>
    </xsl:attribute>
    <xsl:if test="pn:is-true(infiniteServer)">
      <xsl:attribute name="servers">infinite</xsl:attribute>
    </xsl:if>
    <xsl:if test="contains(pn:text(rate), '#')">
      <xsl:attribute name="if"><xsl:value-of select="concat($rate, ' gt 0')"/></xsl:attribute>
      <xsl:value-of select="host:warning(rate, concat('the rate of ', host:quoted(pn:name(.)),
          ' is taken from the marking when its delay begins, and does not follow later changes'))"/>
    </xsl:if>
  </xsl:template>

  <!-- The rate of a timed transition, or the weight of an immediate one. -->
  <func:function name="pn:rate">
    <xsl:param name="transition"/>
    <func:result select="pn:defined($transition/toolspecific/@rateDefinition,
                                    pn:formula($transition/rate, pn:text($transition/rate)))"/>
  </func:function>

  <!-- PIPE's arithmetic is ours, but for #(place), #(place, colour) and cap(place). -->
  <func:function name="pn:formula">
    <xsl:param name="label"/>
    <xsl:param name="text"/>
    <xsl:variable name="sign" select="substring-before(concat(
        substring('#(', 1 div contains($text, '#(')), 'cap('), '(')"/>
    <xsl:variable name="opening" select="concat($sign, '(')"/>
    <xsl:variable name="rest" select="substring-after($text, $opening)"/>
    <xsl:choose>
      <xsl:when test="contains($rest, ')')">
        <xsl:variable name="place" select="pn:node($label, normalize-space(
                          substring-before(translate($rest, ',', ')'), ')')))"/>
        <func:result>
          <xsl:value-of select="pn:formula($label, substring-before($text, $opening))"/>
          <xsl:if test="$sign = '#'"><xsl:value-of select="pn:id($place)"/></xsl:if>
          <xsl:if test="$sign = 'cap'"><xsl:value-of select="sum($place/capacity/value)"/></xsl:if>
          <xsl:value-of select="pn:formula($label, substring-after($rest, ')'))"/>
        </func:result>
      </xsl:when>
      <xsl:otherwise><func:result select="$text"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- ==== ProM ==== -->

  <!-- ProM writes the mean of an exponential delay, and PM4Py its rate in the same place. Only ProM
       writes the settings of the net, training data, or the first version. -->
  <func:function name="pn:means-rate">
    <xsl:param name="transition"/>
    <func:result select="not($transition/toolspecific[@tool = 'StochasticPetriNet'][@version = '0.1']
                             or pn:stochastic($transition, 'trainingData') or
                             key('settings', $transition/ancestor::net/@rube-origin))"/>
  </func:function>

  <xsl:key name="settings" match="net/toolspecific[@tool = 'StochasticPetriNet']"
           use="../@rube-origin"/>

  <xsl:template name="distribution">
    <xsl:variable name="type" select="pn:distribution(.)"/>
    <xsl:variable name="given" select="pn:stochastic(., 'distributionParameters')"/>
    <xsl:variable name="values" select="str:tokenize($given, '; &#9;&#10;')"/>
    <xsl:variable name="list">
      <xsl:for-each select="$values">
        <xsl:if test="position() > 1">, </xsl:if>
        <xsl:value-of select="."/>
      </xsl:for-each>
    </xsl:variable>
    <xsl:variable name="word" select="concat(' ', $type, ' ')"/>
    <xsl:variable name="needed" select="contains(' deterministic exponential ', $word) +
                      2 * contains(' uniform normal lognormal gamma beta weibull ', $word)"/>
    <xsl:choose>
      <xsl:when test="$needed = 0 and not(contains(' histogram gaussian_kernel log_spline ', $word))">
        <xsl:value-of select="host:error(., concat('there is no distribution like ',
            host:quoted(pn:stochastic(., 'distributionType')), ' for the delay of ',
            host:quoted(pn:name(.))))"/>
      </xsl:when>
      <xsl:when test="not($values) or $values[not(pn:is-number(.))] or
                      ($needed and count($values) != $needed)">
        <xsl:value-of select="host:error(., concat(host:quoted($given),
            ' are not the parameters of a distribution of the type ', $type))"/>
      </xsl:when>
      <xsl:when test="$needed = 0">
        <xsl:value-of select="concat('discrete([', $list, '], [1',
                                     str:padding(3 * count($values) - 3, ', 1'), '])')"/>
        <xsl:value-of select="host:warning(., concat('the delay of ', host:quoted(pn:name(.)),
                                  ' is drawn from its samples as they are, without smoothing'))"/>
      </xsl:when>
      <xsl:when test="$type = 'deterministic'"><xsl:value-of select="$list"/></xsl:when>
      <xsl:when test="$type = 'exponential' and pn:means-rate(.)">
        <xsl:value-of select="concat('exponential(1 / ', $list, ')')"/>
        <xsl:value-of select="host:warning-once($given, concat('the parameters of exponential ',
            'delays are taken for rates, as PM4Py writes them; if they are means, give the &lt;net> ',
            'a &lt;toolspecific tool=&quot;StochasticPetriNet&quot;/>, as ProM does'))"/>
      </xsl:when>
      <xsl:when test="$type = 'normal'">
        <xsl:value-of select="concat('max(0, normal(', $list, '))')"/>
      </xsl:when>
      <xsl:otherwise><xsl:value-of select="concat($type, '(', $list, ')')"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
