- admit: ClusterAdmissionPolicy ours
  objects: {ClusterAdmissionPolicy ours: {spec: {settings: {allowedNamespaces: [shop]}}}}
# Bad settings are rejected whatever `checks` is.
- admit: ClusterAdmissionPolicy ours
  settings: {checks: "off"}
  objects: {ClusterAdmissionPolicy ours: {spec: {settings: {allowedNamespaces: ["shop=a b"]}}}}
- admit: ClusterAdmissionPolicy new
  objects: {ClusterAdmissionPolicy new: {spec: {settings: {prot: 443}}}}
# A policy that was stored with them can still be written, as Kubewarden's controller must.
- objects: {ClusterAdmissionPolicy stored: {spec: {settings: {port: 0}}}}
- admit: ClusterAdmissionPolicy stored
  objects: {ClusterAdmissionPolicy stored: {metadata: {finalizers: [kubewarden.io/finalizer]}}}
