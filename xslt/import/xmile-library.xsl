<?xml version="1.0" encoding="UTF-8"?>
<!-- The built-in functions of XMILE that can be written as its own macros. A file's macro of the
     same name comes first. One that is `expanded` is written out at each call, as are all that
     keep state; the others become functions. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template name="library">

    <!-- Test inputs. A time that only rounding keeps from a step belongs to that step. -->
    <macro name="STEP">
      <parm>height</parm><parm>start</parm>
      <eqn>IF TIME + DT / 1e6 >= start THEN height ELSE 0</eqn>
    </macro>
    <macro name="RAMP">
      <parm>slope</parm><parm default="STARTTIME">start</parm><parm default="INF">finish</parm>
      <eqn>slope * MAX(0, MIN(TIME, finish) - start)</eqn>
    </macro>
    <macro name="PULSE">
      <parm>volume</parm><parm default="STARTTIME">first</parm><parm default="0">interval</parm>
      <eqn>IF TIME + DT / 1e6 >= first AND
           (IF interval > 0 THEN (TIME + DT / 1e6 - first) MOD interval
            ELSE TIME + DT / 1e6 - first) &lt; DT
        THEN volume / DT ELSE 0</eqn>
    </macro>
    <macro name="SINWAVE">
      <parm>amplitude</parm><parm>period</parm>
      <eqn>amplitude * SIN(2 * PI * TIME / period)</eqn>
    </macro>
    <macro name="COSWAVE">
      <parm>amplitude</parm><parm>period</parm>
      <eqn>amplitude * COS(2 * PI * TIME / period)</eqn>
    </macro>

    <!-- Delays of material, and smooths of information. In the rate of INTEG, SELF is the integral. -->
    <macro name="DELAY1">
      <parm>input</parm><parm>span</parm><parm default="input">initial</parm>
      <eqn>INTEG(input - SELF / span, initial * span) / span</eqn>
    </macro>
    <macro name="DELAY3">
      <parm>input</parm><parm>span</parm><parm default="input">initial</parm>
      <eqn>DELAYN(input, span, 3, initial)</eqn>
    </macro>
    <macro name="DELAYN">
      <parm>input</parm><parm>span</parm><parm>n</parm><parm default="input">initial</parm>
      <eqn>DELAY_STAGES(input, span / NUMBER_OF_STAGES(n), NUMBER_OF_STAGES(n), initial)</eqn>
    </macro>
    <macro name="DELAY_STAGES">
      <parm>input</parm><parm>span</parm><parm>n</parm><parm>initial</parm>
      <eqn>IF n = 0 THEN input
        ELSE DELAY_STAGES(DELAY1(input, span, initial), span, n - 1, initial)</eqn>
    </macro>
    <macro name="SMTH1">
      <parm>input</parm><parm>span</parm><parm default="input">initial</parm>
      <eqn>INTEG((input - SELF) / span, initial)</eqn>
    </macro>
    <macro name="SMTH3">
      <parm>input</parm><parm>span</parm><parm default="input">initial</parm>
      <eqn>SMTHN(input, span, 3, initial)</eqn>
    </macro>
    <macro name="SMTHN">
      <parm>input</parm><parm>span</parm><parm>n</parm><parm default="input">initial</parm>
      <eqn>SMTH_STAGES(input, span / NUMBER_OF_STAGES(n), NUMBER_OF_STAGES(n), initial)</eqn>
    </macro>
    <macro name="SMTH_STAGES">
      <parm>input</parm><parm>span</parm><parm>n</parm><parm>initial</parm>
      <eqn>IF n = 0 THEN input
        ELSE SMTH_STAGES(SMTH1(input, span, initial), span, n - 1, initial)</eqn>
    </macro>
    <macro name="TREND">
      <parm>input</parm><parm>span</parm><parm default="0">initial</parm>
      <eqn>GROWTH_OVER(input, SMTH1(input, span, input / (1 + initial * span)), span)</eqn>
    </macro>
    <macro name="GROWTH_OVER">
      <parm>input</parm><parm>average</parm><parm>span</parm>
      <eqn>SAFEDIV(input - average, ABS(average) * span)</eqn>
    </macro>
    <macro name="FORCST">
      <parm>input</parm><parm>span</parm><parm>horizon</parm><parm default="0">initial</parm>
      <eqn>input * (1 + TREND(input, span, initial) * horizon)</eqn>
    </macro>

    <!-- Others, most of them from Stella and Vensim. -->
    <macro name="IF_THEN_ELSE" expanded="true">
      <parm>condition</parm><parm>yes</parm><parm>no</parm>
      <eqn>IF condition THEN yes ELSE no</eqn>
    </macro>
    <macro name="SAFEDIV">
      <parm>a</parm><parm>b</parm><parm default="0">otherwise</parm>
      <eqn>IF b = 0 THEN otherwise ELSE a / b</eqn>
    </macro>
    <macro name="ZIDZ" expanded="true">
      <parm>a</parm><parm>b</parm>
      <eqn>SAFEDIV(a, b)</eqn>
    </macro>
    <macro name="XIDZ" expanded="true">
      <parm>a</parm><parm>b</parm><parm>otherwise</parm>
      <eqn>SAFEDIV(a, b, otherwise)</eqn>
    </macro>
    <macro name="MOD" expanded="true">
      <parm>a</parm><parm>b</parm>
      <eqn>a MOD b</eqn>
    </macro>
    <macro name="MODULO">
      <parm>a</parm><parm>b</parm>
      <eqn>a - b * INTEGER(a / b)</eqn>
    </macro>
    <macro name="LOG">
      <parm>x</parm><parm default="10">base</parm>
      <eqn>LN(x) / LN(base)</eqn>
    </macro>
    <macro name="LOGN" expanded="true">
      <parm>x</parm>
      <eqn>LN(x)</eqn>
    </macro>
    <macro name="NAN" expanded="true">
      <eqn>INF - INF</eqn>
    </macro>
    <macro name="PCT" expanded="true">
      <parm>fraction</parm>
      <eqn>100 * fraction</eqn>
    </macro>
    <macro name="COUNTER">
      <parm>start</parm><parm>finish</parm>
      <eqn>start + (TIME - STARTTIME) MOD (finish - start)</eqn>
    </macro>
    <macro name="MONTECARLO">
      <parm>percent</parm>
      <eqn>RANDOM(0, 100) &lt; percent * DT</eqn>
    </macro>
    <macro name="INITIAL">
      <parm>value</parm>
      <eqn>INIT(value)</eqn>
    </macro>
    <macro name="DELAY_FIXED">
      <parm>input</parm><parm>span</parm><parm>initial</parm>
      <eqn>DELAY(input, INIT(span), initial)</eqn>
    </macro>
    <macro name="SMOOTH">
      <parm>input</parm><parm>span</parm>
      <eqn>SMTH1(input, span)</eqn>
    </macro>
    <macro name="SMOOTHI">
      <parm>input</parm><parm>span</parm><parm>initial</parm>
      <eqn>SMTH1(input, span, initial)</eqn>
    </macro>
    <macro name="SMOOTH3">
      <parm>input</parm><parm>span</parm>
      <eqn>SMTH3(input, span)</eqn>
    </macro>
    <macro name="SMOOTH3I">
      <parm>input</parm><parm>span</parm><parm>initial</parm>
      <eqn>SMTH3(input, span, initial)</eqn>
    </macro>
    <macro name="SMOOTH_N">
      <parm>input</parm><parm>span</parm><parm>initial</parm><parm>n</parm>
      <eqn>SMTHN(input, span, n, initial)</eqn>
    </macro>
    <macro name="DELAY1I">
      <parm>input</parm><parm>span</parm><parm>initial</parm>
      <eqn>DELAY1(input, span, initial)</eqn>
    </macro>
    <macro name="DELAY3I">
      <parm>input</parm><parm>span</parm><parm>initial</parm>
      <eqn>DELAY3(input, span, initial)</eqn>
    </macro>
    <macro name="DELAY_N">
      <parm>input</parm><parm>span</parm><parm>initial</parm><parm>n</parm>
      <eqn>DELAYN(input, span, n, initial)</eqn>
    </macro>
  </xsl:template>
</xsl:stylesheet>
