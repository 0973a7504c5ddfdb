<?xml version="1.0" encoding="UTF-8"?>
<!-- The labels of PNML, however a dialect spells them. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:host="urn:rube:host:1" xmlns:pn="urn:rube:pnml" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="str host pn">

  <!-- A label has its text in <text>, in <value>, in the attribute `value`, or in itself. -->
  <func:function name="pn:text">
    <xsl:param name="label"/>
    <func:result select="normalize-space($label/text | $label/value | $label/@value |
                                         $label[not(* or @value)])"/>
  </func:function>

  <func:function name="pn:lower">
    <xsl:param name="text"/>
    <func:result select="translate($text, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
                                          'abcdefghijklmnopqrstuvwxyz')"/>
  </func:function>

  <func:function name="pn:is-true">
    <xsl:param name="label"/>
    <func:result select="$label and pn:lower(pn:text($label)) = 'true'"/>
  </func:function>

  <func:function name="pn:is-number">
    <xsl:param name="text"/>
    <func:result select="number($text) = number($text)"/>
  </func:function>

  <!-- A property that our export has written. -->
  <func:function name="pn:own">
    <xsl:param name="node"/>
    <xsl:param name="key"/>
    <func:result select="$node/toolspecific[@tool = 'rube']/property[@key = $key]"/>
  </func:function>

  <xsl:template match="property" mode="attribute">
    <xsl:attribute name="{@key}"><xsl:value-of select="."/></xsl:attribute>
  </xsl:template>

  <!-- A property of ProM's stochastic nets, which some tools write as an attribute. -->
  <func:function name="pn:stochastic">
    <xsl:param name="node"/>
    <xsl:param name="key"/>
    <xsl:variable name="tool" select="$node/toolspecific[@tool = 'StochasticPetriNet']"/>
    <func:result select="$tool/property[@key = $key] | $tool/@*[name() = $key]"/>
  </func:function>

  <!-- An attribute, unless its value is empty or the default. -->
  <xsl:template name="attribute">
    <xsl:param name="name"/>
    <xsl:param name="value"/>
    <xsl:param name="default"/>
    <xsl:if test="$value != '' and not(number($value) = $default)">
      <xsl:attribute name="{$name}"><xsl:value-of select="$value"/></xsl:attribute>
    </xsl:if>
  </xsl:template>

  <!-- ==== Numbers of tokens ==== -->

  <!-- PIPE lists a number for each colour, as in "Red,0,Blue,2" or "0,2". A net that uses only one
       of them is a plain net. These are the items of such a list that are not 0. -->
  <func:function name="pn:shares">
    <xsl:param name="label"/>
    <xsl:variable name="items" select="str:tokenize(pn:text($label), ',')"/>
    <xsl:variable name="is-bare" select="pn:is-number($items[1])"/>
    <func:result select="$items[$is-bare or position() mod 2 = 0][. != 0]"/>
  </func:function>

  <func:function name="pn:colour">
    <xsl:param name="share"/>
    <xsl:variable name="before" select="$share/preceding-sibling::*"/>
    <xsl:choose>
      <xsl:when test="not($before) or pn:is-number($before[1])">
        <func:result select="string(count($before))"/>
      </xsl:when>
      <xsl:otherwise><func:result select="normalize-space($before[last()])"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <xsl:variable name="colour" select="pn:colour(pn:shares(
      /descendant::*[self::initialMarking or self::inscription][contains(value, ',')]
                    [pn:shares(.)][1])[1])"/>

  <!-- The whole number in a label; '' if there is none. -->
  <func:function name="pn:count">
    <xsl:param name="label"/>
    <xsl:variable name="text" select="pn:text($label)"/>
    <xsl:choose>
      <xsl:when test="contains($text, '#')">
        <func:result select="host:error($label, concat('a number of tokens must be constant, but ',
                                            host:quoted($text), ' depends on the marking'))"/>
      </xsl:when>
      <xsl:when test="$label/value and contains($text, ',')">
        <xsl:variable name="shares" select="pn:shares($label)"/>
        <xsl:choose>
          <xsl:when test="not($shares)"><func:result select="'0'"/></xsl:when>
          <xsl:when test="$shares[2] or pn:colour($shares) != $colour">
            <func:result select="host:error-once($label, concat('this net has tokens of several ',
                'colours; give each colour its own places, so that it is a place/transition net'))"/>
          </xsl:when>
          <xsl:otherwise>
            <func:result select="pn:whole($label, normalize-space($shares))"/>
          </xsl:otherwise>
        </xsl:choose>
      </xsl:when>
      <xsl:otherwise><func:result select="pn:whole($label, $text)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <func:function name="pn:whole">
    <xsl:param name="label"/>
    <xsl:param name="text"/>
    <xsl:choose>
      <xsl:when test="$text = '' or ($text >= 0 and floor($text) = $text)">
        <func:result select="$text"/>
      </xsl:when>
      <xsl:otherwise>
        <func:result select="host:error($label, concat(
            'a number of tokens must be whole, and 0 or more, not ', host:quoted($text)))"/>
      </xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- ==== PIPE's named numbers ==== -->

  <xsl:key name="definition" match="definition" use="concat(ancestor::net/@rube-origin, ' ', @name)"/>

  <func:function name="pn:parameter">
    <xsl:param name="definition"/>
    <func:result select="host:name($definition/ancestor::net/@rube-origin, $definition/@name,
                                   ' definition')"/>
  </func:function>

  <xsl:key name="users" match="toolspecific[@rateDefinition or @markingDefinition]"
           use="concat(ancestor::net/@rube-origin, ' ', @rateDefinition | @markingDefinition)"/>

  <!-- A parameter that could be set to no effect would mislead. -->
  <xsl:template match="definition">
    <xsl:choose>
      <xsl:when test="pn:is-number(@expression) and
                      key('users', concat(ancestor::net/@rube-origin, ' ', @name))">
        <param name="{pn:parameter(.)}" value="{normalize-space(@expression)}"
               origin="{@rube-origin}"/>
      </xsl:when>
      <xsl:otherwise>
        <description><xsl:value-of select="concat(@name, ' = ', @expression)"/></description>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- The parameter that an attribute names, if there is one, and otherwise `value`. -->
  <func:function name="pn:defined">
    <xsl:param name="reference"/>
    <xsl:param name="value"/>
    <xsl:variable name="definition" select="key('definition',
                      concat($reference/ancestor::net/@rube-origin, ' ', $reference))"/>
    <xsl:choose>
      <xsl:when test="$definition and pn:is-number($definition/@expression)">
        <func:result select="pn:parameter($definition[1])"/>
      </xsl:when>
      <xsl:otherwise><func:result select="$value"/></xsl:otherwise>
    </xsl:choose>
  </func:function>
</xsl:stylesheet>
