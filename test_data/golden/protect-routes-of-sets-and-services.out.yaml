- write: 1
  listeners:
    - https
- write: 2
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for blog.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog.'
- write: 3
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute infra/shop-web with no HTTPS listener for shop.example.com. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 4
  listeners:
    - renamed
- write: 5
  warnings:
    - 'LookupFailed: ListenerSets could not be listed, so a check was skipped. Fix the cause: down'
