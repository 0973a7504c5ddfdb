<?xml version="1.0" encoding="UTF-8"?>
<!-- State machines: a chart that picks transitions, and a block for each state and transition.

     A state is a scope within its parent, so its DXL id has the states around it. An <fsm> in a
     state adds nothing of its own. All transitions follow the states, in the machine's scope. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1" xmlns="urn:rube:dxl:1"
                exclude-result-prefixes="m host">

  <!-- A machine is known by the origin of its outermost <fsm>. -->
  <xsl:key name="state" match="m:state | m:parallel | m:final | m:history"
           use="concat(ancestor::m:fsm[not(parent::m:state)][1]/@origin, ' ', @id)"/>
  <xsl:key name="transition-twins" match="m:transition[not(@id)]"
           use="concat(ancestor::m:fsm[not(parent::m:state)][1]/@origin, ' ',
                       (../@id | @from)[last()], ' ', normalize-space(@to))"/>

  <xsl:template match="m:fsm">
    <xsl:param name="path"/>
    <block id="{$path}(fsm)" kind="chart" origin="{@origin}">
      <port id="start" dir="out"/>
      <port id="state" dir="out"/>
      <port id="entered" dir="out"/>
      <port id="elapsed" dir="out"/>
      <xsl:for-each select="m:script"><xsl:call-template name="code"/></xsl:for-each>
    </block>
    <xsl:apply-templates select="@lang[. = 'javascript']" mode="session">
      <xsl:with-param name="path" select="$path"/>
    </xsl:apply-templates>
    <xsl:for-each select="(@initial | *[self::m:state or self::m:parallel or self::m:final][1]/@id)[1]">
      <xsl:call-template name="enter-each">
        <xsl:with-param name="from" select="concat($path, '(fsm).start')"/>
        <xsl:with-param name="path" select="$path"/>
      </xsl:call-template>
    </xsl:for-each>
    <xsl:call-template name="lower-states">
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
    <xsl:apply-templates select="*" mode="transitions">
      <xsl:with-param name="path" select="$path"/>
    </xsl:apply-templates>
  </xsl:template>

  <!-- States -->

  <xsl:template match="m:state/m:fsm" name="lower-states">
    <xsl:param name="path"/>
    <xsl:call-template name="lower-each">
      <xsl:with-param name="elements" select="*[not(self::m:transition or self::m:script/parent::m:fsm[not(parent::m:state)])]"/>
      <xsl:with-param name="path" select="$path"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="m:state | m:parallel | m:final | m:history">
    <xsl:param name="path"/>
    <block id="{$path}{@id}" kind="{local-name()}">
      <xsl:copy-of select="@type | @label | @origin"/>
      <port id="enter" dir="in"/>
      <port id="active" dir="out"/>
      <xsl:for-each select="m:entry | m:exit | m:during">
        <xsl:call-template name="code"/>
      </xsl:for-each>
      <xsl:apply-templates select="@data" mode="session"/>
    </block>
    <!-- For an outermost atomic state, the chart's own `elapsed` will do. -->
    <xsl:if test="not(parent::m:fsm) or ../parent::m:state or m:state or m:parallel or m:final or m:fsm">
      <block id="{$path}{@id}.elapsed" kind="stopwatch" origin="{@origin}">
        <port id="out" dir="out"/>
      </block>
    </xsl:if>
    <xsl:if test="*">
      <xsl:call-template name="lower-states">
        <xsl:with-param name="path" select="concat($path, @id, '.')"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <!-- The ids of the states from the machine's scope down to the context, each with a dot. -->
  <xsl:template match="*" mode="state-path"/>

  <xsl:template match="m:fsm" mode="state-path">
    <xsl:apply-templates select="parent::m:state" mode="state-path"/>
  </xsl:template>

  <xsl:template match="m:state | m:parallel | m:final | m:history" mode="state-path">
    <xsl:apply-templates select=".." mode="state-path"/>
    <xsl:value-of select="concat(@id, '.')"/>
  </xsl:template>

  <!-- The same for the states around the one of this name, in the context's machine. -->
  <xsl:template name="states-around">
    <xsl:param name="name"/>
    <xsl:apply-templates mode="state-path" select="key('state',
        concat(ancestor::m:fsm[not(parent::m:state)][1]/@origin, ' ', $name))[1]/.."/>
  </xsl:template>

  <!-- Connectors into the states that the context attribute names. A long list is halved, to keep
       the recursion shallow. -->
  <xsl:template name="enter-each">
    <xsl:param name="from"/>
    <xsl:param name="path"/>
    <xsl:param name="names" select="normalize-space()"/>
    <xsl:choose>
      <xsl:when test="contains($names, ' ')">
        <xsl:variable name="late" select="substring-after(substring($names, string-length($names) div 2), ' ')"/>
        <xsl:variable name="rest" select="concat($late, substring(substring-after($names, ' '), 1 div not($late)))"/>
        <xsl:call-template name="enter-each">
          <xsl:with-param name="from" select="$from"/>
          <xsl:with-param name="path" select="$path"/>
          <xsl:with-param name="names" select="substring($names, 1, string-length($names) - string-length($rest) - 1)"/>
        </xsl:call-template>
        <xsl:call-template name="enter-each">
          <xsl:with-param name="from" select="$from"/>
          <xsl:with-param name="path" select="$path"/>
          <xsl:with-param name="names" select="$rest"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:variable name="around">
          <xsl:call-template name="states-around">
            <xsl:with-param name="name" select="$names"/>
          </xsl:call-template>
        </xsl:variable>
        <connector from="{$from}" to="{$path}{$around}{$names}.enter" origin="{../@origin}"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- Transitions in document order, and the links to initial states. `path` is the machine's. -->

  <xsl:template match="*" mode="transitions"/>

  <xsl:template match="m:state | m:parallel | m:history | m:fsm" mode="transitions">
    <xsl:param name="path"/>
    <xsl:if test="*">
      <xsl:variable name="holder" select="."/>
      <xsl:for-each select="(@initial | *[self::m:state or self::m:parallel or self::m:final][1]/@id)[1]
                            [not($holder/self::m:parallel or $holder/self::m:fsm[not(@initial)]
                                 /parent::*[@initial or m:state or m:parallel or m:final])]">
        <xsl:variable name="own"><xsl:apply-templates select="$holder" mode="state-path"/></xsl:variable>
        <xsl:call-template name="enter-each">
          <xsl:with-param name="from" select="concat($path, $own, 'active')"/>
          <xsl:with-param name="path" select="$path"/>
        </xsl:call-template>
      </xsl:for-each>
      <xsl:apply-templates select="*" mode="transitions">
        <xsl:with-param name="path" select="$path"/>
      </xsl:apply-templates>
    </xsl:if>
  </xsl:template>

  <xsl:template name="transition-id">
    <xsl:param name="from"/>
    <xsl:value-of select="@id"/>
    <xsl:if test="not(@id)">
      <xsl:value-of select="concat($from, '-', translate(normalize-space(@to), ' ', '+'))"/>
      <xsl:call-template name="twin-number">
        <xsl:with-param name="twins" select="key('transition-twins',
            concat(ancestor::m:fsm[not(parent::m:state)][1]/@origin, ' ', $from, ' ', normalize-space(@to)))"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <xsl:template match="m:transition" mode="transitions">
    <xsl:param name="path"/>
    <xsl:variable name="from" select="(../@id | @from)[last()]"/>
    <xsl:variable name="id">
      <xsl:value-of select="$path"/>
      <xsl:call-template name="transition-id">
        <xsl:with-param name="from" select="$from"/>
      </xsl:call-template>
    </xsl:variable>
    <block id="{$id}" kind="transition">
      <xsl:variable name="foreign" select="(@if | @do)[ancestor::m:fsm[not(parent::m:state)][1]/@lang = 'javascript']"/>
      <xsl:copy-of select="@on | @after | @when | (@if | @do)[not($foreign)] | @type | @label | @origin"/>
      <port id="from" dir="in"/>
      <port id="taken" dir="out"/>
      <xsl:apply-templates select="$foreign" mode="javascript"/>
      <xsl:call-template name="scripts-to-do"/>
    </block>
    <xsl:if test="$from">
      <xsl:variable name="around">
        <xsl:call-template name="states-around">
          <xsl:with-param name="name" select="$from"/>
        </xsl:call-template>
      </xsl:variable>
      <connector from="{$path}{$around}{$from}.active" to="{$id}.from" origin="{@origin}"/>
    </xsl:if>
    <xsl:for-each select="@to">
      <xsl:call-template name="enter-each">
        <xsl:with-param name="from" select="concat($id, '.taken')"/>
        <xsl:with-param name="path" select="$path"/>
      </xsl:call-template>
    </xsl:for-each>
    <xsl:if test="$can-flush"><xsl:value-of select="host:flush()"/></xsl:if>
  </xsl:template>
</xsl:stylesheet>
