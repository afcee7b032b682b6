<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/loomview/Loomview">
    <file>icons/scalable/actions/loomview-messages-symbolic.svg</file>
    <file>icons/scalable/apps/org.loomview.Loomview.svg</file>
    <file>style.css</file>
    <file>ui/analysis-page.ui</file>
    <file>ui/analysis-pane.ui</file>
    <file>ui/change-form.ui</file>
    <file>ui/choice-dialog.ui</file>
    <file>ui/details-pane.ui</file>
    <file>ui/export-dialog.ui</file>
    <file>ui/figure-form.ui</file>
    <file>ui/filter-dialog.ui</file>
    <file>ui/find-bar.ui</file>
    <file>ui/finding-card.ui</file>
    <file>ui/findings-pane.ui</file>
    <file>ui/go-to-popover.ui</file>
    <file>ui/legend-pane.ui</file>
    <file>ui/mark-row.ui</file>
    <file>ui/marks-pane.ui</file>
    <file>ui/notice.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/problems-bar.ui</file>
    <file>ui/progress-card.ui</file>
    <file>ui/recent-menu.ui</file>
    <file>ui/row-menu.ui</file>
    <file>ui/rows-section.ui</file>
    <file>ui/source-window.ui</file>
    <file>ui/stacks-section.ui</file>
    <file>ui/tab.ui</file>
    <file>ui/trace-page.ui</file>
    <file>ui/trace-row.ui</file>
    <file>ui/welcome-page.ui</file>
    <file>ui/window.ui</file>
    <file compressed="true">sample/sample.paje</file>
  </gresource>
</gresources>
