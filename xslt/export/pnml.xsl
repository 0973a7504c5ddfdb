<?xml version="1.0" encoding="UTF-8"?>
<!-- MXL to the place/transition nets of ISO/IEC 15909-2: a net for the model and for each block that
     has a <petri>. Timing is written as in ProM's stochastic nets. What no convention covers is a
     property for the tool 'rube', which the import reads back. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:host="urn:rube:host:1"
                xmlns:m="urn:rube:mxl:1" xmlns:pn="urn:rube:pnml"
                xmlns="http://www.pnml.org/version-2009/grammar/pnml"
                xmlns:str="http://exslt.org/strings" xmlns:exsl="http://exslt.org/common"
                xmlns:math="http://exslt.org/math" xmlns:geo="urn:rube:geometry"
                extension-element-prefixes="func" exclude-result-prefixes="host m pn str exsl math geo">
  <xsl:include href="points.xsl"/>
  <xsl:include href="geometry.xsl"/>
  <xsl:include href="pnml-graphics.xsl"/>
  <xsl:include href="pnml-losses.xsl"/>

  <xsl:variable name="scopes" select="(/m:mxl | //m:block)[m:petri]
                    [not(ancestor::*[not(self::m:mxl or self::m:fbm or self::m:block)])]"/>

  <xsl:template match="/m:mxl">
    <pnml>
      <xsl:choose>
        <xsl:when test="$scopes">
          <xsl:apply-templates select="$scopes" mode="net"/>
          <xsl:apply-templates select="*" mode="losses"/>
        </xsl:when>
        <xsl:when test="//m:petri">
          <xsl:value-of select="host:error(//m:petri, concat('PNML cannot carry a net that is in a ',
                                    'state or a component; move it into the model or a block'))"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:value-of select="host:error(., 'PNML holds only Petri nets, and this model has none')"/>
        </xsl:otherwise>
      </xsl:choose>
    </pnml>
  </xsl:template>

  <xsl:template match="*" mode="net">
    <xsl:variable name="is-stochastic" select="boolean(m:petri/m:transition[@after or @weight or
                                                                            @priority])"/>
    <net id="{host:name('', 'net', @origin)}" type="http://www.pnml.org/version-2009/grammar/ptnet">
      <xsl:call-template name="name"/>
      <xsl:if test="$is-stochastic">
        <toolspecific tool="StochasticPetriNet" version="0.2">
          <property key="executionPolicy">race (enabling memory)</property>
        </toolspecific>
      </xsl:if>
      <toolspecific tool="rube" version="1">
        <xsl:apply-templates select="self::m:block[@label]/@id" mode="property"/>
        <xsl:call-template name="scale"/>
        <xsl:apply-templates select="(m:petri/@pace)[1]" mode="constant"/>
        <xsl:if test="position() = 1">
          <xsl:apply-templates select="/m:mxl/m:title | /m:mxl/m:simulation/@seed" mode="property"/>
          <xsl:apply-templates mode="constant" select="/m:mxl/m:simulation/@*[
                                   contains(' start end limit warmup ', concat(' ', name(), ' '))]"/>
        </xsl:if>
        <xsl:apply-templates select="m:description | m:petri/m:description" mode="property"/>
      </toolspecific>
      <page id="{host:name('', 'page', @origin)}">
        <xsl:apply-templates select="m:petri/m:place"/>
        <xsl:apply-templates select="m:petri/m:transition">
          <xsl:with-param name="is-stochastic" select="$is-stochastic"/>
        </xsl:apply-templates>
        <xsl:apply-templates select="m:petri/m:arc"/>
      </page>
    </net>
  </xsl:template>

  <!-- ==== Labels and properties ==== -->

  <!-- Ids are unique in the whole document, and not only in a net. -->
  <func:function name="pn:id">
    <xsl:param name="name"/>
    <func:result select="host:name('', $name, concat(../../@origin, ' node'))"/>
  </func:function>

  <func:function name="pn:number">
    <xsl:param name="attribute"/>
    <xsl:variable name="value" select="host:value($attribute)"/>
    <xsl:if test="$value = ''">
      <xsl:value-of select="host:error($attribute, concat('PNML needs a number for ',
          host:quoted(name($attribute)), '; write one, or arithmetic on parameters that have values'))"/>
    </xsl:if>
    <func:result select="$value"/>
  </func:function>

  <xsl:template name="name">
    <xsl:for-each select="@label | (@id | @name)[not(../@label)]">
      <name>
        <text><xsl:value-of select="."/></text>
        <xsl:apply-templates select=".." mode="name-graphics"/>
      </name>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="* | @*" mode="property">
    <property key="{local-name()}"><xsl:value-of select="."/></property>
  </xsl:template>

  <xsl:template match="@*" mode="constant">
    <property key="{name()}"><xsl:value-of select="pn:number(.)"/></property>
  </xsl:template>

  <xsl:template match="@servers[. = 'infinite']" mode="constant">
    <xsl:apply-templates select="." mode="property"/>
  </xsl:template>

  <xsl:template match="@*" mode="portable">
    <property key="{name()}"><xsl:value-of select="host:portable(.)"/></property>
  </xsl:template>

  <!-- Of the context element. Attributes in `constants` and `formulas` have no other place. -->
  <xsl:template name="own">
    <xsl:param name="texts" select="@id[../@label]"/>
    <xsl:param name="constants" select="/.."/>
    <xsl:param name="formulas" select="/.."/>
    <xsl:if test="$texts or $constants or $formulas or m:description">
      <toolspecific tool="rube" version="1">
        <xsl:apply-templates select="$texts | m:description" mode="property"/>
        <xsl:apply-templates select="$constants" mode="constant"/>
        <xsl:apply-templates select="$formulas" mode="portable"/>
      </toolspecific>
    </xsl:if>
    <xsl:apply-templates select="$constants | $formulas" mode="ours-alone"/>
  </xsl:template>

  <!-- ==== Places, transitions and arcs ==== -->

  <xsl:template match="m:place">
    <place id="{pn:id(@id)}">
      <xsl:call-template name="name"/>
      <xsl:apply-templates select="." mode="graphics"/>
      <xsl:for-each select="@tokens">
        <initialMarking><text><xsl:value-of select="pn:number(.)"/></text></initialMarking>
      </xsl:for-each>
      <xsl:call-template name="own">
        <xsl:with-param name="constants" select="@capacity[host:value(.) != 'inf']"/>
      </xsl:call-template>
    </place>
  </xsl:template>

  <xsl:template match="m:transition">
    <xsl:param name="is-stochastic"/>
    <xsl:variable name="is-invisible" select="m:description = 'Invisible'"/>
    <transition id="{pn:id(@id)}">
      <xsl:call-template name="name"/>
      <xsl:apply-templates select="." mode="graphics"/>
      <xsl:if test="$is-stochastic">
        <toolspecific tool="StochasticPetriNet" version="0.2">
          <xsl:call-template name="distribution"/>
          <property key="priority">
            <xsl:for-each select="@priority"><xsl:value-of select="pn:number(.)"/></xsl:for-each>
            <xsl:if test="not(@priority)">0</xsl:if>
          </property>
          <property key="weight">
            <xsl:for-each select="@weight"><xsl:value-of select="host:value(.)"/></xsl:for-each>
            <xsl:if test="not(@weight[host:value(.)])">1</xsl:if>
          </property>
          <property key="invisible"><xsl:value-of select="$is-invisible"/></property>
        </toolspecific>
      </xsl:if>
      <xsl:if test="$is-invisible">
        <toolspecific tool="ProM" version="6.4" activity="$invisible$"/>
      </xsl:if>
      <xsl:call-template name="own">
        <xsl:with-param name="constants" select="@servers"/>
        <xsl:with-param name="formulas" select="@if | @weight[not(host:value(.))] |
                                                @after[not(host:distribution(.))]"/>
      </xsl:call-template>
    </transition>
  </xsl:template>

  <xsl:template name="distribution">
    <xsl:variable name="spelling">
      <xsl:for-each select="@after"><xsl:value-of select="host:distribution(.)"/></xsl:for-each>
    </xsl:variable>
    <xsl:choose>
      <xsl:when test="not(@after)"><property key="distributionType">IMMEDIATE</property></xsl:when>
      <xsl:when test="$spelling = ''"><property key="distributionType">UNDEFINED</property></xsl:when>
      <xsl:otherwise>
        <property key="distributionType">
          <xsl:value-of select="substring-before($spelling, ';')"/>
        </property>
        <property key="distributionParameters">
          <xsl:value-of select="substring-after($spelling, ';')"/>
        </property>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- For other tools a read arc takes its tokens, and a second arc gives them back. -->
  <xsl:template match="m:arc">
    <xsl:variable name="inscription">
      <xsl:for-each select="@weight">
        <inscription><text><xsl:value-of select="pn:number(.)"/></text></inscription>
      </xsl:for-each>
    </xsl:variable>
    <arc id="{host:name('', concat(@from, ' to ', @to), generate-id())}" source="{pn:id(@from)}"
         target="{pn:id(@to)}">
      <xsl:if test="@label"><xsl:call-template name="name"/></xsl:if>
      <xsl:apply-templates select="." mode="graphics"/>
      <xsl:copy-of select="$inscription"/>
      <xsl:if test="@type = 'inhibitor' or @type = 'reset'">
        <arctype><text><xsl:value-of select="@type"/></text></arctype>
      </xsl:if>
      <xsl:call-template name="own">
        <xsl:with-param name="texts" select="@id | @type[. = 'read']"/>
      </xsl:call-template>
    </arc>
    <xsl:if test="@type = 'read'">
      <arc id="{host:name('', concat(@to, ' to ', @from), generate-id())}" source="{pn:id(@to)}"
           target="{pn:id(@from)}">
        <xsl:copy-of select="$inscription"/>
        <toolspecific tool="rube" version="1"><property key="gives-back">true</property></toolspecific>
      </arc>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
