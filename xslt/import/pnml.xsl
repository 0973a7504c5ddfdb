<?xml version="1.0" encoding="UTF-8"?>
<!-- PNML to MXL. The source comes without namespaces, in which the dialects differ.

     A place or a transition is named by pn:id(node). That is host:name(), with the stamp of its net
     as the scope, its name (or else its id) as the text, and its id as the sort. Arcs get no ids,
     and so go by their ends. Pages are flattened. Several nets become a block each. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:host="urn:rube:host:1" xmlns:pn="urn:rube:pnml" xmlns="urn:rube:mxl:1"
                xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="geo str host pn">
  <xsl:include href="pnml-labels.xsl"/>
  <xsl:include href="pnml-timing.xsl"/>
  <xsl:include href="pnml-losses.xsl"/>
  <xsl:include href="pnml-graphics.xsl"/>
  <xsl:include href="geometry.xsl"/>

  <xsl:key name="node" use="concat(ancestor::net/@rube-origin, ' ', @id)"
           match="net/place | page/place | transition | referencePlace | referenceTransition"/>

  <xsl:variable name="nets" select="/pnml/net"/>
  <xsl:variable name="longest-reference" select="100"/>

  <xsl:template match="/pnml">
    <xsl:variable name="high-level" select="$nets[pn:is-high-level(.)]"/>
    <mxl origin="{@rube-origin}">
      <xsl:choose>
        <xsl:when test="not($nets)">
          <xsl:value-of select="host:error(., 'there is no &lt;net> in this file')"/>
        </xsl:when>
        <xsl:when test="$high-level">
          <xsl:value-of select="host:error($high-level, concat('this is a high-level net, ',
              'whose tokens carry values; unfold it into a place/transition net first'))"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:call-template name="model"/>
          <xsl:apply-templates select="*" mode="losses"/>
        </xsl:otherwise>
      </xsl:choose>
    </mxl>
  </xsl:template>

  <func:function name="pn:is-high-level">
    <xsl:param name="net"/>
    <func:result select="contains($net/@type, 'symmetricnet') or contains($net/@type, 'hlpn') or
                         contains($net/@type, 'highlevelnet') or
                         $net/descendant::*[self::hlinitialMarking or self::hlinscription or
                                            self::place/type/structure]"/>
  </func:function>

  <xsl:template name="model">
    <xsl:choose>
      <xsl:when test="$nets[2]">
        <fbm>
          <xsl:for-each select="$nets">
            <block origin="{@rube-origin}">
              <xsl:call-template name="id-and-label"/>
              <xsl:apply-templates select="."/>
            </block>
          </xsl:for-each>
        </fbm>
      </xsl:when>
      <xsl:otherwise>
        <xsl:if test="pn:name($nets)">
          <xsl:attribute name="name"><xsl:value-of select="pn:name($nets)"/></xsl:attribute>
        </xsl:if>
        <xsl:for-each select="pn:own($nets, 'title')">
          <title><xsl:value-of select="."/></title>
        </xsl:for-each>
        <xsl:apply-templates select="$nets"/>
      </xsl:otherwise>
    </xsl:choose>
    <xsl:call-template name="simulation"/>
    <xsl:call-template name="scene"/>
  </xsl:template>

  <xsl:template match="net">
    <xsl:variable name="pages" select="descendant-or-self::*[self::net or self::page]"/>
    <xsl:call-template name="descriptions"/>
    <xsl:apply-templates select="$pages/definition"/>
    <petri origin="{@rube-origin}">
      <xsl:call-template name="pace"/>
      <xsl:apply-templates select="descendant::place[parent::net or parent::page]"/>
      <xsl:apply-templates select="descendant::transition[parent::net or parent::page]"/>
      <xsl:apply-templates select="descendant::arc[parent::net or parent::page]
                                                  [not(pn:own(., 'gives-back'))]"/>
    </petri>
  </xsl:template>

  <!-- ==== Names ==== -->

  <func:function name="pn:name">
    <xsl:param name="node"/>
    <xsl:variable name="name" select="pn:text($node/name)"/>
    <func:result select="concat($name, normalize-space($node[not($name)]/@id))"/>
  </func:function>

  <func:function name="pn:id">
    <xsl:param name="node"/>
    <xsl:variable name="own" select="pn:own($node, 'id')"/>
    <func:result select="host:name($node/ancestor::net/@rube-origin,
                                   concat($own, pn:name($node[not($own)])), $node/@id)"/>
  </func:function>

  <xsl:template name="id-and-label">
    <xsl:variable name="id" select="pn:id(.)"/>
    <xsl:variable name="name" select="pn:name(.)"/>
    <xsl:attribute name="id"><xsl:value-of select="$id"/></xsl:attribute>
    <xsl:if test="$name and $name != $id">
      <xsl:attribute name="label"><xsl:value-of select="$name"/></xsl:attribute>
    </xsl:if>
    <xsl:variable name="first" select="key('node', concat(../ancestor-or-self::net/@rube-origin,
                                                          ' ', @id))[1]"/>
    <xsl:if test="count(. | $first) > 1">
      <xsl:value-of select="host:error(., concat('the id ', host:quoted(@id), ' is used twice'))"/>
    </xsl:if>
  </xsl:template>

  <!-- The place or transition that an id stands for, through any references. `user` is blamed if
       there is none. -->
  <func:function name="pn:node">
    <xsl:param name="user"/>
    <xsl:param name="id"/>
    <xsl:param name="steps" select="0"/>
    <xsl:variable name="node"
                  select="key('node', concat($user/ancestor::net/@rube-origin, ' ', $id))[1]"/>
    <xsl:choose>
      <xsl:when test="$node/self::place or $node/self::transition">
        <func:result select="$node"/>
      </xsl:when>
      <xsl:when test="not($node)">
        <func:result select="$user[host:error($user, concat(
            'this net has no place or transition with the id ', host:quoted($id)))]"/>
      </xsl:when>
      <xsl:when test="$steps = $longest-reference">
        <func:result select="$user[host:error($user, concat('the references from ',
            host:quoted($id), ' lead in a circle, and to no place or transition'))]"/>
      </xsl:when>
      <xsl:otherwise><func:result select="pn:node($node, $node/@ref, $steps + 1)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- ==== Places, transitions and arcs ==== -->

  <xsl:template match="place">
    <xsl:variable name="capacity"
                  select="capacity | toolspecific[@tool = 'Petri.NET']/capacity[. != 'Unlimited']"/>
    <place origin="{@rube-origin}">
      <xsl:call-template name="id-and-label"/>
      <xsl:call-template name="attribute">
        <xsl:with-param name="name" select="'tokens'"/>
        <xsl:with-param name="value" select="pn:defined(toolspecific/@markingDefinition,
                                                        pn:count(initialMarking))"/>
        <xsl:with-param name="default" select="0"/>
      </xsl:call-template>
      <xsl:call-template name="attribute">
        <xsl:with-param name="name" select="'capacity'"/>
        <xsl:with-param name="value" select="pn:count($capacity)"/>
        <xsl:with-param name="default" select="0"/>
      </xsl:call-template>
      <xsl:apply-templates select="pn:own(., 'capacity')" mode="attribute"/>
      <xsl:call-template name="descriptions"/>
    </place>
  </xsl:template>

  <xsl:template match="transition">
    <transition origin="{@rube-origin}">
      <xsl:call-template name="id-and-label"/>
      <xsl:call-template name="timing"/>
      <xsl:call-template name="descriptions"/>
    </transition>
  </xsl:template>

  <xsl:template match="arc">
    <xsl:variable name="type" select="pn:arc-type(.)"/>
    <xsl:variable name="weight" select="pn:count((inscription[pn:text(.)] |
                                            toolspecific[@tool = 'Petri.NET']/weight)[1])"/>
    <xsl:choose>
      <xsl:when test="$type = 'normal' and $weight = 0">
        <xsl:value-of select="host:warning(., 'this arc has the weight 0, and is left out')"/>
      </xsl:when>
      <xsl:otherwise>
        <arc origin="{@rube-origin}">
          <xsl:apply-templates select="pn:own(., 'id')" mode="attribute"/>
          <xsl:attribute name="from"><xsl:value-of select="pn:id(pn:node(., @source))"/></xsl:attribute>
          <xsl:attribute name="to"><xsl:value-of select="pn:id(pn:node(., @target))"/></xsl:attribute>
          <xsl:if test="$type != 'normal'">
            <xsl:attribute name="type"><xsl:value-of select="$type"/></xsl:attribute>
          </xsl:if>
          <xsl:if test="$weight > 1 and $type != 'reset'">
            <xsl:attribute name="weight"><xsl:value-of select="$weight"/></xsl:attribute>
          </xsl:if>
          <xsl:if test="pn:text(name)">
            <xsl:attribute name="label"><xsl:value-of select="pn:text(name)"/></xsl:attribute>
          </xsl:if>
          <xsl:call-template name="descriptions"/>
        </arc>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <func:function name="pn:arc-type">
    <xsl:param name="arc"/>
    <xsl:variable name="label"
                  select="($arc/@type | $arc/type | $arc/arctype | pn:own($arc, 'type'))[last()]"/>
    <xsl:variable name="word" select="pn:lower(pn:text($label))"/>
    <xsl:choose>
      <xsl:when test="$word = '' or $word = 'normal' or $word = 'regular'">
        <func:result select="'normal'"/>
      </xsl:when>
      <xsl:when test="$word = 'read' or $word = 'test'"><func:result select="'read'"/></xsl:when>
      <xsl:when test="$word = 'inhibitor' or $word = 'inhibition'">
        <func:result select="'inhibitor'"/>
      </xsl:when>
      <xsl:when test="$word = 'reset'"><func:result select="$word"/></xsl:when>
      <xsl:otherwise>
        <func:result select="host:error($label, concat('an arc can be normal, read, inhibitor or ',
                                                       'reset, but not ', host:quoted($word)))"/>
      </xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- ==== What has no effect on a run ==== -->

  <xsl:template name="descriptions">
    <xsl:for-each select="labels/text | page/labels/text | pn:own(., 'description')">
      <description><xsl:value-of select="."/></description>
    </xsl:for-each>
    <xsl:for-each select="pn:stochastic(., 'timeUnit')">
      <description>The unit of time: <xsl:value-of select="."/></description>
    </xsl:for-each>
    <xsl:for-each select="finalmarkings/marking[place/text > 0]">
      <description>
        <xsl:text>A final marking:</xsl:text>
        <xsl:for-each select="place[text > 0]">
          <xsl:if test="position() > 1">,</xsl:if>
          <xsl:value-of select="concat(' ', pn:text(.), ' in ', pn:name(key('node',
                                    concat(ancestor::net/@rube-origin, ' ', @idref))))"/>
        </xsl:for-each>
      </description>
    </xsl:for-each>
    <xsl:if test="(toolspecific/@activity = '$invisible$' or pn:is-true(silent) or
                   pn:is-true(pn:stochastic(., 'invisible'))) and not(pn:own(., 'description'))">
      <description>Invisible</description>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
