<?xml version="1.0" encoding="UTF-8"?>
<!-- The equations in a model's DXL, whose last child is its MXL.

       simulation                first, and only one
       header, caption           what is said of the whole
       scope                     with an `outer`, where it looks for the names that it lacks
       value                     a param, var, let or lag; or a wire, which stands for its `value`
       rate, difference          of a var
       function
       diagram                   with its signs and arrows, each numbered by a `uid`

     Each has the `id` of its block, and reads names from the scope around that, or from `scope`.
     A value with a `heading` becomes a variable. What XMILE cannot carry is reported here. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:d="urn:rube:dxl:1" xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1"
                xmlns:str="http://exslt.org/strings"
                xmlns:xmile="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"
                exclude-result-prefixes="d m host str xmile">

  <xsl:include href="xmile-library.xsl"/>

  <xsl:key name="block" match="d:block" use="@id"/>
  <xsl:key name="into" match="d:connector" use="@to"/>
  <xsl:key name="notes" match="m:param | m:var | m:let | m:lag | m:function"
           use="concat(@origin, ' ', @name)"/>

  <xsl:variable name="simulation" select="/*/d:simulation"/>
  <xsl:variable name="by-label" select="$simulation/@columns = 'labels'"/>

  <xsl:template match="/d:dxl">
    <values name="{(@name | @title)[last()]}">
      <simulation id="" units="{m:mxl/m:simulation/@xmile:units}">
        <xsl:copy-of select="$simulation/@*"/>
      </simulation>
      <header><xsl:apply-templates select="m:mxl/@xmile:*" mode="note"/></header>
      <xsl:for-each select="m:mxl/m:description">
        <caption><xsl:value-of select="normalize-space()"/></caption>
      </xsl:for-each>
      <xsl:for-each select="(m:mxl/*//m:description)[1]">
        <xsl:value-of select="host:warning(., 'the descriptions of parts are left out of the XMILE')"/>
      </xsl:for-each>
      <xsl:if test="not($simulation/@end)">
        <xsl:value-of select="host:error((m:mxl | m:mxl/m:simulation)[last()],
                              &quot;XMILE needs a time to stop at; give &lt;simulation> an 'end'&quot;)"/>
      </xsl:if>
      <xsl:apply-templates mode="drop" select="m:mxl/m:scene[@*[name() != 'origin'] or *[not(self::m:diagram)] or
                                                             */m:node] | m:mxl/m:experiment |
                                               m:mxl/m:simulation/@*[contains(' warmup seed watch ',
                                                                              concat(' ', name(), ' '))]"/>
      <!-- The parts of a machine or a net are not worth a report each. -->
      <xsl:variable name="behaviours" select="(m:mxl | m:mxl//m:block | m:mxl/m:component[
                                                 @id = current()/d:block/@component])/*[
        self::m:fsm or self::m:petri or self::m:gpss or self::m:eventgraph or self::m:process]"/>
      <xsl:for-each select="$behaviours">
        <xsl:value-of select="host:error(., concat('XMILE has only equations, and cannot carry this &lt;',
                                                   local-name(), '>'))"/>
      </xsl:for-each>
      <xsl:apply-templates select="d:block[not($behaviours)]"/>
      <xsl:call-template name="library"/>
      <xsl:apply-templates select="m:mxl/m:scene[m:diagram][1]/m:diagram"/>
    </values>
  </xsl:template>

  <xsl:template match="m:diagram">
    <xsl:variable name="before" select="count(preceding-sibling::m:diagram/*)"/>
    <diagram>
      <xsl:copy-of select="@*"/>
      <xsl:for-each select="m:sign | m:arrow">
        <xsl:element name="{local-name()}">
          <xsl:copy-of select="@*"/>
          <xsl:attribute name="uid"><xsl:value-of select="$before + position()"/></xsl:attribute>
        </xsl:element>
      </xsl:for-each>
    </diagram>
  </xsl:template>

  <!-- Losses -->

  <xsl:template match="d:block" priority="-1" name="refuse">
    <xsl:value-of select="host:error(., concat('XMILE cannot carry the ', translate(@kind, '-', ' '),
                                               ' ', host:quoted(@id)))"/>
  </xsl:template>

  <xsl:template match="d:block[@instances]" priority="2">
    <xsl:value-of select="host:error(., concat('XMILE cannot carry the array of instances ',
                                               host:quoted(@id)))"/>
  </xsl:template>

  <xsl:template match="d:block[contains(' plot display expect tally time-tally ', concat(' ', @kind, ' '))]">
    <xsl:value-of select="host:warning(., concat('the ', @kind, ' ', host:quoted(@id),
                                                 ' is left out of the XMILE'))"/>
  </xsl:template>

  <xsl:template match="*" mode="drop">
    <xsl:value-of select="host:warning(., concat('the &lt;', local-name(), '> is left out of the XMILE'))"/>
  </xsl:template>

  <xsl:template match="@*" mode="drop">
    <xsl:value-of select="host:warning(., concat(host:quoted(name()), ' is left out of the XMILE'))"/>
  </xsl:template>

  <!-- Names -->

  <xsl:template match="d:block" mode="scope">
    <xsl:value-of select="substring(@id, 1, string-length(@id) -
                                            string-length(str:tokenize(@id, '.')[last()]) - 1)"/>
  </xsl:template>

  <!-- What a column of the run is called. -->
  <xsl:template match="d:block" mode="heading">
    <xsl:variable name="scope"><xsl:apply-templates select="." mode="scope"/></xsl:variable>
    <xsl:choose>
      <xsl:when test="not($by-label and @label)"><xsl:value-of select="@id"/></xsl:when>
      <xsl:when test="$scope = ''"><xsl:value-of select="@label"/></xsl:when>
      <xsl:otherwise>
        <xsl:apply-templates select="key('block', string($scope))" mode="heading"/>
        <xsl:value-of select="concat('.', @label)"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template name="variable">
    <xsl:attribute name="heading"><xsl:apply-templates select="." mode="heading"/></xsl:attribute>
    <xsl:if test="@private = 'true' or $by-label and not(@label)">
      <xsl:attribute name="helper">true</xsl:attribute>
    </xsl:if>
    <xsl:copy-of select="@origin"/>
  </xsl:template>

  <!-- What an import has noted. A label that does not become the name joins the `doc`. -->
  <xsl:template name="notes">
    <xsl:variable name="source"
                  select="key('notes', concat(@origin, ' ', str:tokenize(@id, '.')[last()]))[1]"/>
    <xsl:apply-templates select="$source/@xmile:*" mode="note"/>
    <xsl:attribute name="note-doc">
      <xsl:for-each select="$source/@label[not($by-label)] | $source/@xmile:doc">
        <xsl:value-of select="concat(substring('&#10;', 1 div (position() > 1)), normalize-space())"/>
      </xsl:for-each>
    </xsl:attribute>
  </xsl:template>

  <xsl:template match="@*" mode="note">
    <xsl:attribute name="note-{local-name()}"><xsl:value-of select="."/></xsl:attribute>
  </xsl:template>

  <!-- Declarations and equations -->

  <xsl:template match="d:block[@kind = 'scope']">
    <scope><xsl:copy-of select="@id | @outer"/></scope>
    <xsl:apply-templates select="d:port"/>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'param' or @kind = 'var' or @kind = 'let' or @kind = 'lag']">
    <xsl:variable name="scope"><xsl:apply-templates select="." mode="scope"/></xsl:variable>
    <xsl:if test="@kind = 'param' and not(@value)">
      <xsl:value-of select="host:error(., concat('XMILE needs a value for ', host:quoted(@id)))"/>
    </xsl:if>
    <value role="{@kind}">
      <xsl:call-template name="notes"/>
      <xsl:copy-of select="@id | @value | @size | @by | @initial | @origin"/>
      <xsl:if test="@set">
        <xsl:attribute name="scope">
          <xsl:apply-templates select="key('block', string($scope))" mode="scope"/>
        </xsl:attribute>
      </xsl:if>
      <xsl:choose>
        <xsl:when test="@id = 'DT' and $simulation/@step = 'DT' or
                        @id = 'STARTTIME' and $simulation/@start = 'STARTTIME' or
                        @id = 'STOPTIME' and $simulation/@end = 'STOPTIME'">
          <xsl:attribute name="setting"><xsl:value-of select="@id"/></xsl:attribute>
        </xsl:when>
        <xsl:otherwise><xsl:call-template name="variable"/></xsl:otherwise>
      </xsl:choose>
    </value>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'enum']">
    <xsl:variable name="enum" select="."/>
    <xsl:for-each select="str:tokenize(@values, ', &#9;&#10;')">
      <value id="{$enum/@id}.{.}" role="wire" value="{position() - 1}" origin="{$enum/@origin}"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'rate' or @kind = 'difference']">
    <xsl:element name="{@kind}">
      <xsl:copy-of select="@id | @var | @value | @from | @to | @origin"/>
      <xsl:attribute name="order"><xsl:value-of select="position()"/></xsl:attribute>
    </xsl:element>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'function']">
    <function>
      <xsl:call-template name="notes"/>
      <xsl:copy-of select="@id | @params | @origin"/>
      <xsl:attribute name="name"><xsl:apply-templates select="." mode="heading"/></xsl:attribute>
      <xsl:value-of select="d:code"/>
    </function>
  </xsl:template>

  <!-- Signals -->

  <xsl:template match="d:port" mode="id">
    <xsl:value-of select="concat(../@id, substring('.', 1, ../@id != ''), @id)"/>
  </xsl:template>

  <xsl:template match="d:port[@value]">
    <xsl:variable name="id"><xsl:apply-templates select="." mode="id"/></xsl:variable>
    <value id="{$id}" role="let" heading="{$id}">
      <xsl:copy-of select="@value | @origin"/>
      <xsl:if test="$by-label"><xsl:attribute name="helper">true</xsl:attribute></xsl:if>
    </value>
  </xsl:template>

  <xsl:template match="d:port">
    <xsl:variable name="id"><xsl:apply-templates select="." mode="id"/></xsl:variable>
    <xsl:variable name="sign" select="substring(' +  * ', 1 + 3 * (../@kind = 'product'), 3)"/>
    <xsl:if test="../@id = '' and @dir = 'in'">
      <xsl:value-of select="host:warning(., concat('XMILE has no inputs, so ',
                                                   host:quoted(@id), ' stays 0'))"/>
    </xsl:if>
    <value id="{$id}" role="wire" scope="" origin="{(../@origin | @origin)[last()]}">
      <xsl:attribute name="value">
        <xsl:for-each select="key('into', string($id))">
          <xsl:value-of select="concat(substring($sign, 1, 3 * (position() > 1)), @from)"/>
        </xsl:for-each>
        <xsl:if test="not(key('into', string($id)))">0</xsl:if>
      </xsl:attribute>
    </value>
  </xsl:template>

  <xsl:template match="d:block[contains(' constant gain sum product saturation lookup step ramp sine hold ',
                                        concat(' ', @kind, ' '))]">
    <xsl:apply-templates select="d:port[@dir = 'in']"/>
    <value id="{@id}.out" role="let">
      <xsl:if test="@kind = 'hold'">
        <xsl:attribute name="role">lag</xsl:attribute>
        <xsl:copy-of select="@initial"/>
      </xsl:if>
      <xsl:call-template name="variable"/>
      <xsl:attribute name="value"><xsl:apply-templates select="." mode="output"/></xsl:attribute>
    </value>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'integrator'][not(@min or @max or
                       key('into', concat(@id, '.reset')) or key('into', concat(@id, '.to')))]">
    <xsl:apply-templates select="d:port[@id = 'in']"/>
    <value id="{@id}.out" role="var">
      <xsl:call-template name="variable"/>
      <xsl:for-each select="@initial">
        <xsl:attribute name="value"><xsl:value-of select="."/></xsl:attribute>
      </xsl:for-each>
    </value>
    <rate id="{@id}.(rate)" var="out" value="in" origin="{@origin}"/>
  </xsl:template>
</xsl:stylesheet>
