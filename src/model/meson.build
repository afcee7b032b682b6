model_sources = files('parallel.c')
