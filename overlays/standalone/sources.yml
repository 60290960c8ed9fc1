# For pulling the module: the registries that have no TLS, and for any other a list of {type: Data, data: PEM} to trust.
insecure_sources: []
source_authorities: {}
