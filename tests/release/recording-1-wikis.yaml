when:
  path: /wikis/w0
  method: PUT
  header:
  - name: x-tfsdk-request
    value: ba56ef9c8372f9eb-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"first"}'
---
when:
  path: /wikis/w1
  method: PUT
  header:
  - name: x-tfsdk-request
    value: 3a2531fc1688b0e1-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"first"}'
---
when:
  path: /wikis/w0
  method: GET
  header:
  - name: x-tfsdk-request
    value: 783491849b09181f-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"first"}'
---
when:
  path: /wikis/w1
  method: GET
  header:
  - name: x-tfsdk-request
    value: 8e678572fe37ad72-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"first"}'
---
when:
  path: /wikis/w0
  method: GET
  header:
  - name: x-tfsdk-request
    value: 783491849b09181f-2
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"first"}'
---
when:
  path: /wikis/w1
  method: GET
  header:
  - name: x-tfsdk-request
    value: 8e678572fe37ad72-2
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"first"}'
---
when:
  path: /wikis/w0
  method: PATCH
  header:
  - name: x-tfsdk-request
    value: 6d72bca6fb9057e0-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"second"}'
---
when:
  path: /wikis/w1
  method: PATCH
  header:
  - name: x-tfsdk-request
    value: f081f000260dc118-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"second"}'
---
when:
  path: /wikis/w1
  method: GET
  header:
  - name: x-tfsdk-request
    value: 8e678572fe37ad72-3
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"second"}'
---
when:
  path: /wikis/w0
  method: GET
  header:
  - name: x-tfsdk-request
    value: 783491849b09181f-3
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"second"}'
---
when:
  path: /wikis/w1
  method: GET
  header:
  - name: x-tfsdk-request
    value: 8e678572fe37ad72-4
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w1","text":"second"}'
---
when:
  path: /wikis/w0
  method: GET
  header:
  - name: x-tfsdk-request
    value: 783491849b09181f-4
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"name":"w0","text":"second"}'
---
when:
  path: /wikis/w1
  method: DELETE
  header:
  - name: x-tfsdk-request
    value: 10e87fbe7230afbf-1
then:
  status: 204
  header: []
---
when:
  path: /wikis/w0
  method: DELETE
  header:
  - name: x-tfsdk-request
    value: 0c84f88afc710883-1
then:
  status: 204
  header: []
