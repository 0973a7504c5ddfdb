<?xml version="1.0" encoding="UTF-8"?>
<!-- The outline of an XMILE file: all that its equations need, and nothing left to defaults.

       outline: dim*, macro*, simulation, module
       module:  connect*, (stock | flow | aux | gf | module)*, views?

     Each module holds a copy of its model, and the outermost stands for the whole. What cannot be
     carried is reported here. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:host="urn:rube:host:1" xmlns:str="http://exslt.org/strings"
                xmlns:exsl="http://exslt.org/common" xmlns:set="http://exslt.org/sets"
                exclude-result-prefixes="host str exsl set">

  <xsl:include href="xmile-library.xsl"/>
  <xsl:include href="xmile-losses.xsl"/>

  <xsl:key name="model" match="/*/model" use="host:key(@name)"/>
  <xsl:key name="file" match="/*/model" use="@stands-for"/>
  <xsl:key name="module" match="module" use="host:key(@name[not(../@model_name)] | @model_name)"/>
  <xsl:key name="conveyor" match="stock[conveyor]/outflow"
           use="concat(ancestor::*[self::model or self::macro]/@rube-origin, host:key(.))"/>

  <xsl:variable name="unnamed" select="/*/model[not(@from-file or normalize-space(@name))]"/>
  <xsl:variable name="main"
                select="($unnamed |
                         /*/model[not($unnamed or @from-file or key('module', host:key(@name)))])[1]"/>
  <xsl:variable name="behavior" select="/*/behavior"/>
  <xsl:variable name="specs" select="(/*/sim_specs | $main/sim_specs[not(/*/sim_specs)])[1]"/>

  <xsl:template match="/*">
    <outline name="{normalize-space(header[1]/name)}" rube-origin="{@rube-origin}">
      <xsl:if test="starts-with(host:key(header/vendor), 'isee')">
        <xsl:attribute name="limits-outflows">true</xsl:attribute>
      </xsl:if>
      <xsl:if test="not($main)">
        <xsl:value-of select="host:error(., 'there is no &lt;model&gt; to run')"/>
      </xsl:if>
      <xsl:apply-templates select="." mode="losses"/>
      <xsl:copy-of select="header[1] | dimensions/dim | style"/>
      <xsl:apply-templates select="macro"/>
      <xsl:call-template name="library"/>
      <xsl:apply-templates select="$specs"/>
      <module rube-origin="{$main/@rube-origin}">
        <xsl:apply-templates select="$main"/>
      </module>
    </outline>
  </xsl:template>

  <!-- Time -->

  <xsl:template match="sim_specs">
    <simulation>
      <xsl:copy-of select="@rube-origin | @time_units"/>
      <xsl:attribute name="solver"><xsl:call-template name="solver"/></xsl:attribute>
      <xsl:copy-of select="start[1] | stop[1]"/>
      <xsl:for-each select="dt[1]">
        <dt>
          <xsl:copy-of select="@rube-origin | @reciprocal[host:key(.) = 'true'] | text()"/>
        </dt>
      </xsl:for-each>
    </simulation>
  </xsl:template>

  <!-- A file may list several methods, the preferred one first. -->
  <xsl:template name="solver">
    <xsl:variable name="method"
                  select="host:key(str:tokenize(host:key(@method), ',')
                                   [contains(' euler rk4 rk45 gear ', concat(' ', host:key(.), ' '))])"/>
    <xsl:choose>
      <xsl:when test="$method = 'rk45'">dopri5</xsl:when>
      <xsl:when test="$method = 'gear'">rosenbrock</xsl:when>
      <xsl:when test="$method"><xsl:value-of select="$method"/></xsl:when>
      <xsl:when test="not(normalize-space(@method))">euler</xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="host:warning(@method, concat('the method ', host:quoted(@method),
                                                           ' is replaced by rk4'))"/>
        <xsl:text>rk4</xsl:text>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- Models and macros -->

  <xsl:template match="model">
    <xsl:param name="around" select="/.."/>
    <xsl:apply-templates select="(. | variables)/*[self::stock or self::flow or self::aux or self::gf]"/>
    <xsl:apply-templates select="(. | variables)/module">
      <xsl:with-param name="around" select="$around | ."/>
    </xsl:apply-templates>
    <xsl:copy-of select="views"/>
  </xsl:template>

  <xsl:template match="module">
    <xsl:param name="around"/>
    <xsl:variable name="name" select="@name[not(../@model_name)] | @model_name"/>
    <xsl:variable name="named"
                  select="key('model', host:key($name))
                          [@from-file = current()/@file or not(current()/@file)]"/>
    <xsl:variable name="model" select="($named | key('file', @file)[not($named)])[1]"/>
    <module>
      <xsl:copy-of select="@name | @rube-origin"/>
      <xsl:for-each select="connect">
        <connect to="{@to}" from="{@from}" rube-origin="{@rube-origin}"/>
      </xsl:for-each>
      <xsl:choose>
        <xsl:when test="not($model)">
          <xsl:value-of select="host:error(., concat('there is no model ', host:quoted($name)))"/>
        </xsl:when>
        <xsl:when test="count($around | $model) = count($around)">
          <xsl:value-of select="host:error(., concat('the model ', host:quoted($name),
                                           ' contains itself'))"/>
        </xsl:when>
        <xsl:when test="count($around) &gt; 50 or host:count() &gt; 10000">
          <xsl:value-of select="host:error(/*, 'there may be 10000 modules, nested 50 deep')"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:apply-templates select="$model">
            <xsl:with-param name="around" select="$around"/>
          </xsl:apply-templates>
        </xsl:otherwise>
      </xsl:choose>
    </module>
  </xsl:template>

  <xsl:template match="macro">
    <xsl:variable name="variables"
                  select="variables/*[self::stock or self::flow or self::aux or self::gf]"/>
    <macro name="{@name}" rube-origin="{@rube-origin}">
      <xsl:if test="$variables">
        <xsl:attribute name="expanded">true</xsl:attribute>
      </xsl:if>
      <xsl:copy-of select="parm | eqn"/>
      <xsl:apply-templates select="$variables"/>
    </macro>
  </xsl:template>

  <!-- Variables -->

  <xsl:template match="gf">
    <gf>
      <xsl:copy-of select="@name | @type | @discrete | @rube-origin | xscale | xpts | ypts"/>
      <xsl:call-template name="parts"/>
    </gf>
  </xsl:template>

  <!-- An auxiliary with a graph and no input is a function. -->
  <xsl:template match="aux[.//gf and not(.//eqn[normalize-space()]) and not(@access = 'input')]">
    <gf>
      <xsl:copy-of select="@name | @rube-origin"/>
      <xsl:call-template name="parts"/>
    </gf>
  </xsl:template>

  <xsl:template match="stock | flow | aux">
    <xsl:variable name="kind" select="local-name()"/>
    <xsl:variable name="general" select="$behavior[not(@from-file) or not($behavior[not(@from-file)])]"/>
    <xsl:variable name="local" select="ancestor::model/behavior"/>
    <xsl:copy>
      <xsl:copy-of select="@name | @access | @rube-origin"/>
      <xsl:if test="@vendor-helper = 'true'">
        <xsl:attribute name="hidden">true</xsl:attribute>
      </xsl:if>
      <!-- Of these the last holds. -->
      <xsl:if test="not(self::aux)">
        <xsl:apply-templates select="$general/non_negative"/>
        <xsl:apply-templates select="$general/*[local-name() = $kind]/non_negative"/>
        <xsl:apply-templates select="$local/non_negative"/>
        <xsl:apply-templates select="$local/*[local-name() = $kind]/non_negative"/>
        <xsl:apply-templates select="non_negative"/>
      </xsl:if>
      <xsl:variable name="conveyor" select="key('conveyor', concat(
        ancestor::*[self::model or self::macro]/@rube-origin, host:key(@name)))/.."/>
      <xsl:apply-templates select="$conveyor[1]" mode="discharge"/>
      <xsl:call-template name="parts">
        <xsl:with-param name="equations" select="eqn[not($conveyor)]"/>
      </xsl:call-template>
    </xsl:copy>
  </xsl:template>

  <xsl:template name="parts">
    <xsl:param name="equations" select="eqn"/>
    <xsl:copy-of select="dimensions/dim | $equations | gf | inflow | outflow |
                         doc | units | range | scale | format"/>
    <xsl:for-each select="element">
      <element subscript="{@subscript}" rube-origin="{@rube-origin}">
        <xsl:apply-templates select="non_negative"/>
        <xsl:copy-of select="eqn | gf | inflow | outflow"/>
      </element>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="non_negative">
    <xsl:attribute name="non-negative"><xsl:value-of select="host:key(.) != 'false'"/></xsl:attribute>
  </xsl:template>

  <!-- What enters a conveyor leaves after its length, and what it holds at first is spread evenly. -->
  <xsl:template match="stock" mode="discharge">
    <eqn rube-origin="{conveyor/@rube-origin}">
      <xsl:text>DELAY(0</xsl:text>
      <xsl:for-each select="inflow">
        <xsl:value-of select="concat(' + &quot;', host:key(.), '&quot;')"/>
      </xsl:for-each>
      <xsl:value-of select="concat(', INIT(', conveyor/len, '), &quot;', host:key(@name),
                                   '&quot; / (', conveyor/len, '))')"/>
    </eqn>
  </xsl:template>
</xsl:stylesheet>
