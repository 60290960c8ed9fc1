# Where seeds and shoots pull the image and the module. `make gardener` fills it in.
registry: ""
# In place of Kubewarden's image, as for a mirror.
serverImage: ""
resources:
  requests: {cpu: 10m, memory: 32Mi}
  # Enough to check the settings of four large shoots at once.
  limits: {memory: 2Gi}
