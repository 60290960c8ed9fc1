- write: 1
- write: 2
  rejected:
    - 'InvalidSettings: allowedNamespaces has "shop=a b". Use NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com.'
- write: 3
  rejected:
    - 'InvalidSettings: "prot" is not a setting. Use one of port, allowedNamespaces, allowedNamespaceSelector, allowedIssuers, enforceHostnames, allowedRoutes, tlsOptions, waitForIssuance, maxListenersPerNamespace, maxNameLength, layout, profile, protectRoutes, httpsOnly, certificateSelector, checks, gracePeriodSeconds, attachRoutes, listByNamespace, verifyRbac, only, classes.'
- write: 4
  listeners:
    - http
- write: 5
  warnings:
    - 'InvalidSettings: port has "0". Use a whole number from 1 to 65535.'
