<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.loomview.Loomview" path="/org/loomview/Loomview/">
    <key name="window-size" type="(ii)">
      <default>(1600, 960)</default>
      <summary>The size of a new window, as far as the screen has room</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximised</summary>
    </key>
    <key name="side-pane" type="b">
      <default>true</default>
      <summary>Whether a trace opens with the side pane shown</summary>
    </key>
    <key name="analysis-height" type="d">
      <range min="0" max="1"/>
      <default>0.5</default>
      <summary>The share of a trace’s height that the open analysis pane takes</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light, dark, or as the desktop is</summary>
    </key>
    <key name="colors" type="s">
      <choices>
        <choice value="trace"/>
        <choice value="palette"/>
      </choices>
      <default>"trace"</default>
      <summary>Whether a trace opens in the colours that it declares, or in the palette</summary>
    </key>
  </schema>
</schemalist>
