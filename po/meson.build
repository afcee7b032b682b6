i18n.gettext('loomview', preset: 'glib')
