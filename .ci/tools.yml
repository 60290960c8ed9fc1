# The programs that the checks take from conda-forge, wherever they run.
name: tools
channels: [conda-forge]
dependencies:
  - actionlint
  - crane
  - etcd
  - kubernetes-client=1.34
  - kubernetes-helm=4
  - kubernetes-server=1.34
  - oras
  - traefik=3.7
