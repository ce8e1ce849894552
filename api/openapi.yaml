openapi: 3.1.0
info:
  title: Faultline
  version: "1"
  summary: Community detection over HTTP.
  description: |
    Post a graph and get its communities:

        curl 'localhost:8080/v1/jobs?wait=30' -d '{"edges":[[1,2],[2,3],[3,1],[3,4],[4,5],[5,6],[6,4]]}'

    A 2xx for a graph or a job means that it is on disk, and a refused request stores nothing.
    An unknown algorithm, parameter, envelope key or query key is refused with the nearest known
    name, and so is one given twice with different values.

    Every reply has an `X-Request-Id`, which is also in the server's log; a client may send its own.
    Large replies are streamed, and gzipped where `Accept-Encoding` allows it. `HEAD` works wherever
    `GET` does, and `OPTIONS` answers CORS preflights.
  license: {name: MIT, identifier: MIT}
servers:
  - {url: /, description: The server that this document came from.}
security:
  - key: []
  - {}
tags:
  - {name: Graphs, description: "Upload once, run many times."}
  - {name: Catalogue, description: The algorithms and the built-in graphs.}
  - {name: Jobs, description: One run of one algorithm on one graph.}
  - name: Results
    description: |
      The tables of a job that has succeeded. Communities are numbered from 0 by size, largest
      first, then by their first node. For one build, nothing in a table depends on the order of
      the input, the thread count or the vector instructions in use.
  - {name: Service, description: "Health, metrics and the server's own files."}

paths:
  /v1/graphs:
    post:
      operationId: createGraph
      tags: [Graphs]
      summary: Store a graph
      description: A graph's id is a hash of its content, so the same graph is stored once.
      parameters:
        - $ref: "#/components/parameters/input_format"
        - $ref: "#/components/parameters/charset"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/weight"
        - $ref: "#/components/parameters/header"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/duplicates"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/GraphDocument"}
          "*/*":
            schema: {$ref: "#/components/schemas/GraphFile"}
      responses:
        "200": {$ref: "#/components/responses/GraphAlreadyStored"}
        "201": {$ref: "#/components/responses/GraphStored"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}
    get:
      operationId: listGraphs
      tags: [Graphs]
      summary: List graphs, newest first
      parameters:
        - $ref: "#/components/parameters/page_limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of graphs.
          content:
            application/json:
              schema:
                type: object
                required: [graphs, next]
                properties:
                  graphs: {type: array, items: {$ref: "#/components/schemas/Graph"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/graphs/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getGraph
      tags: [Graphs]
      summary: Describe a graph
      responses:
        "200":
          description: The graph's description.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Graph"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}
    delete:
      operationId: deleteGraph
      tags: [Graphs]
      summary: Delete a graph
      description: Refused with 409 while jobs use it, unless `cascade` deletes them too.
      parameters:
        - name: cascade
          in: query
          description: Cancel and delete its jobs as well.
          schema: {type: boolean, default: false}
      responses:
        "204": {description: Deleted.}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/graphs/{id}/export:
    get:
      operationId: exportGraph
      tags: [Graphs]
      summary: Download a graph
      parameters:
        - $ref: "#/components/parameters/id"
        - name: format
          in: query
          description: "`json` is D3's and NetworkX's node-link form."
          schema: {type: string, enum: [json, csv, cytoscape, graphml], default: json}
        - $ref: "#/components/parameters/raw"
      responses:
        "200": {$ref: "#/components/responses/Export"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/samples:
    get:
      operationId: listSamples
      tags: [Catalogue]
      summary: List the built-in graphs and generators
      responses:
        "200":
          description: Each with its parameters, and the settings that the papers used on it.
          content:
            application/json:
              schema:
                type: object
                required: [samples]
                properties:
                  samples: {type: array, items: {$ref: "#/components/schemas/Sample"}}
        4XX: {$ref: "#/components/responses/Refused"}

  /v1/samples/{name}:
    post:
      operationId: createSample
      tags: [Catalogue]
      summary: Store a built-in or generated graph
      description: Its known groups are in the node attribute `truth`.
      parameters:
        - name: name
          in: path
          required: true
          description: The sample.
          schema:
            type: string
            enum: [karate, football, dolphins, two_hubs, sbm, planted, hierarchical]
        - name: params
          in: query
          description: A generator's parameters, each as a query key of its own, or in the body.
          style: form
          explode: true
          schema: {$ref: "#/components/schemas/SampleParams"}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SampleParams"}
      responses:
        "200": {$ref: "#/components/responses/GraphAlreadyStored"}
        "201": {$ref: "#/components/responses/GraphStored"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/algorithms:
    get:
      operationId: listAlgorithms
      tags: [Catalogue]
      summary: List the algorithms and their parameters
      responses:
        "200":
          description: The default comes first.
          content:
            application/json:
              schema:
                type: object
                required: [algorithms]
                properties:
                  algorithms: {type: array, items: {$ref: "#/components/schemas/Algorithm"}}
        4XX: {$ref: "#/components/responses/Refused"}

  /v1/jobs:
    post:
      operationId: createJob
      tags: [Jobs]
      summary: Run an algorithm on a graph
      description: |
        The body is a graph in any format, or an envelope with `graph` or `graph_id`. JSON with
        top-level `nodes`, `edges`, `links` or `elements` is itself the graph, and the envelope's
        keys beside them still count. The envelope's settings may also come in the query.
      parameters:
        - $ref: "#/components/parameters/wait"
        - name: include
          in: query
          description: |
            Tables to put into the job, separated by commas. With `wait` it is `partition` unless
            given; leave it empty for none.
          schema: {type: string, examples: ["partition,edges"]}
        - name: dry_run
          in: query
          description: Check the request and estimate its cost, and store nothing.
          schema: {type: boolean, default: false}
        - {name: algorithm, in: query, schema: {$ref: "#/components/schemas/AlgorithmName"}}
        - {name: graph_id, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: truth, in: query, description: A node attribute., schema: {type: string}}
        - {name: name, in: query, schema: {type: string}}
        - {name: timeout_s, in: query, schema: {type: number, exclusiveMinimum: 0}}
        - name: params
          in: query
          description: The algorithm's parameters, each as a query key of its own.
          style: form
          explode: true
          schema: {$ref: "#/components/schemas/Params"}
        - $ref: "#/components/parameters/input_format"
        - $ref: "#/components/parameters/charset"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/weight"
        - $ref: "#/components/parameters/header"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/duplicates"
        - name: Prefer
          in: header
          description: Another way to say `wait`.
          schema: {type: string, examples: [wait=30]}
        - name: Idempotency-Key
          in: header
          description: |
            Makes a retry safe: the same key and request give the first job again. The same key
            with another request is refused with 422.
          schema: {type: string}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JobRequest"}
            examples:
              graph:
                summary: One call, one answer
                value: {edges: [[1, 2], [2, 3], [3, 1], [3, 4], [4, 5], [5, 6], [6, 4]]}
              envelope:
                summary: A stored graph
                value:
                  graph_id: 5d41402abc4b2a76b9719d911017c592
                  algorithm: ser
                  params: {K: 5}
                  truth: club
          "*/*":
            schema: {$ref: "#/components/schemas/GraphFile"}
      responses:
        "200":
          description: The job, which ended within `wait`; or the answer to `dry_run`.
          headers:
            Server-Timing: {$ref: "#/components/headers/ServerTiming"}
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Job"
                  - $ref: "#/components/schemas/Plan"
        "202":
          description: The job is on disk and will run.
          headers:
            Location: {description: The job's path., required: true, schema: {type: string}}
            Server-Timing: {$ref: "#/components/headers/ServerTiming"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}
    get:
      operationId: listJobs
      tags: [Jobs]
      summary: List jobs, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: algorithm, in: query, schema: {$ref: "#/components/schemas/AlgorithmName"}}
        - {name: graph_id, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: name, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/page_limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of jobs.
          content:
            application/json:
              schema:
                type: object
                required: [jobs, next]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getJob
      tags: [Jobs]
      summary: Get a job, or wait for it
      parameters:
        - $ref: "#/components/parameters/wait"
        - name: include
          in: query
          description: Tables to put into the job once it has succeeded, separated by commas.
          schema: {type: string, examples: ["partition,edges"]}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}
    delete:
      operationId: deleteJob
      tags: [Jobs]
      summary: Delete a job and its result
      description: A job that has not ended is cancelled first. Its graph stays.
      responses:
        "204": {description: Deleted.}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/cancel:
    post:
      operationId: cancelJob
      tags: [Jobs]
      summary: Cancel a job
      description: A job that has already ended stays as it is.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Job"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/events:
    get:
      operationId: followJobs
      tags: [Jobs]
      summary: Follow jobs as server-sent events
      description: |
        The current state and progress of jobs. Changes that come close together are merged, and
        nothing is replayed after a reconnection. With `job`, the stream ends when that job has.
      parameters:
        - {name: job, in: query, description: Only this job., schema: {$ref: "#/components/schemas/Id"}}
      responses:
        "200":
          description: A stream of events, whose data is a job.
          content:
            text/event-stream:
              schema: {type: string}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/partition:
    get:
      operationId: getPartition
      tags: [Results]
      summary: Each node's community
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/community"
        - $ref: "#/components/parameters/node"
        - name: attributes
          in: query
          description: Node attributes to add as columns, separated by commas.
          schema: {type: string, examples: ["team,age"]}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [partition, total]
                properties:
                  partition: {$ref: "#/components/schemas/PartitionRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/communities:
    get:
      operationId: getCommunities
      tags: [Results]
      summary: Each community's size and quality
      parameters:
        - $ref: "#/components/parameters/id"
        - name: min_size
          in: query
          description: Only communities with at least this many nodes.
          schema: {type: integer, minimum: 0}
        - name: sort
          in: query
          description: Highest first, but for `conductance`.
          schema: {type: string, enum: [size, internal_weight, density, conductance], default: size}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [communities, total]
                properties:
                  communities: {$ref: "#/components/schemas/CommunitiesRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/community_links:
    get:
      operationId: getCommunityLinks
      tags: [Results]
      summary: The weight between each pair of communities
      parameters:
        - $ref: "#/components/parameters/id"
        - name: sort
          in: query
          description: Heaviest first.
          schema: {type: string, enum: [weight]}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [community_links, total]
                properties:
                  community_links: {$ref: "#/components/schemas/CommunityLinksRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/edges:
    get:
      operationId: getEdges
      tags: [Results]
      summary: Each edge and its scores
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/community"
        - name: sort
          in: query
          description: Weakest first, or heaviest first.
          schema: {type: string, enum: [reliability, weight]}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [edges, total]
                properties:
                  edges: {$ref: "#/components/schemas/EdgesRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/histogram:
    get:
      operationId: getHistogram
      tags: [Results]
      summary: How many edges have each reliability
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [histogram, total]
                properties:
                  histogram: {$ref: "#/components/schemas/HistogramRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/memberships:
    get:
      operationId: getMemberships
      tags: [Results]
      summary: Overlapping communities
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/node"
        - $ref: "#/components/parameters/community"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [memberships, total]
                properties:
                  memberships: {$ref: "#/components/schemas/MembershipsRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/views:
    get:
      operationId: getViews
      tags: [Results]
      summary: What each node knows about others
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/node"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [views, total]
                properties:
                  views: {$ref: "#/components/schemas/ViewsRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/levels:
    get:
      operationId: getLevels
      tags: [Results]
      summary: The levels of a hierarchy, finest first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [levels, total]
                properties:
                  levels: {$ref: "#/components/schemas/LevelsRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/series:
    get:
      operationId: getSeries
      tags: [Results]
      summary: Entropy by step, or SER's communities by tau
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [series, total]
                properties:
                  series: {$ref: "#/components/schemas/SeriesRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/trajectory:
    get:
      operationId: getTrajectory
      tags: [Results]
      summary: The opinions of one run, frame by frame
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - $ref: "#/components/parameters/table_format"
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The table.
          content:
            application/json:
              schema:
                type: object
                required: [trajectory, total]
                properties:
                  trajectory: {$ref: "#/components/schemas/TrajectoryRows"}
                  total: {$ref: "#/components/schemas/Total"}
            text/csv:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/export:
    get:
      operationId: exportResult
      tags: [Results]
      summary: Download the graph with its communities and scores
      parameters:
        - $ref: "#/components/parameters/id"
        - name: format
          in: query
          description: "`json` is D3's and NetworkX's node-link form."
          schema: {type: string, enum: [json, csv, cytoscape, graphml], default: json}
        - $ref: "#/components/parameters/raw"
        - $ref: "#/components/parameters/community"
        - name: top
          in: query
          description: Only this many nodes, the best connected.
          schema: {type: integer, minimum: 0}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
      responses:
        "200": {$ref: "#/components/responses/Export"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /v1/jobs/{id}/compare/{other}:
    get:
      operationId: compareJobs
      tags: [Results]
      summary: Compare two partitions
      description: Over the node ids that both have, so the jobs may be on different graphs.
      parameters:
        - $ref: "#/components/parameters/id"
        - name: other
          in: path
          required: true
          description: The later job.
          schema: {$ref: "#/components/schemas/Id"}
        - name: include
          in: query
          description: Also list the nodes that were added, removed or moved.
          schema: {type: string, enum: [changes]}
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/tau"
        - {name: other_level, in: query, description: The other job's `level`., schema: {type: integer}}
        - {name: other_tau, in: query, description: The other job's `tau`., schema: {type: number}}
      responses:
        "200":
          description: The comparison.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Comparison"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Whether the server is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        4XX: {$ref: "#/components/responses/Refused"}

  /readyz:
    get:
      operationId: getReadiness
      tags: [Service]
      summary: Whether the server can reach its store
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: Metrics for Prometheus
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Unable"}

  /openapi.yaml:
    get:
      operationId: getContract
      tags: [Service]
      summary: This document
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/yaml:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}

  /:
    get:
      operationId: getPage
      tags: [Service]
      summary: The explorer
      security: []
      responses:
        "200":
          description: A web page that uses only this API.
          content:
            text/html:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}

  /web/{file}:
    get:
      operationId: getPageFile
      tags: [Service]
      summary: A file of the explorer
      description: "`reference.html` is this document as a page. The other names may change."
      security: []
      parameters:
        - name: file
          in: path
          required: true
          description: The file's name.
          schema: {type: string, examples: [reference.html]}
      responses:
        "200":
          description: The file.
          content:
            "*/*":
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Refused"}

components:
  headers:
    ServerTiming:
      description: |
        Where the body held a graph, the milliseconds from having its bytes to having built the
        graph. Receiving, waiting for a turn, hashing and storing are not in it.
      schema: {type: string, examples: [read;dur=35.012]}
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: |
        Needed where the server was given keys. One of `FAULTLINE_API_KEYS` may do anything, and one
        of `FAULTLINE_READ_KEYS` may only read.

  parameters:
    id:
      name: id
      in: path
      required: true
      description: The id of the graph or job.
      schema: {$ref: "#/components/schemas/Id"}
    wait:
      name: wait
      in: query
      description: Hold the answer until the job has ended, for this many seconds (300 at most, by default).
      schema: {type: number, minimum: 0, examples: [30]}
    page_limit:
      name: limit
      in: query
      description: The most items on a page, which never holds more than 1,000.
      schema: {type: integer, minimum: 1, default: 100}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: {type: string}

    input_format:
      name: format
      in: query
      description: The body's format. Unless given, its first bytes decide.
      schema:
        type: string
        enum: [json, cytoscape, csv, tsv, edgelist, graphml, gexf, gml, pajek, mtx, matrixmarket]
    charset:
      name: charset
      in: query
      description: The body's encoding, unless it is UTF-8 or `Content-Type` names it.
      schema: {type: string, examples: [windows-1252]}
    source:
      name: source
      in: query
      description: The column or field of an edge's first end, by name or by number from 1.
      schema: {type: string, examples: [from_account]}
    target:
      name: target
      in: query
      description: The column or field of an edge's second end, by name or by number from 1.
      schema: {type: string, examples: [to_account]}
    weight:
      name: weight
      in: query
      description: The column or field of an edge's weight, or `none` to ignore weights.
      schema: {type: string, examples: [amount]}
    header:
      name: header
      in: query
      description: Whether an edge list's first row names its columns.
      schema: {type: boolean}
    ids:
      name: ids
      in: query
      description: "`string` returns node ids as strings even where all are integers."
      schema: {type: string, enum: [auto, string], default: auto}
    duplicates:
      name: duplicates
      in: query
      description: |
        What a repeated pair weighs. With `auto` it counts once without weights; with weights,
        repeats add up, unless every edge is listed both ways with equal weight.
      schema: {type: string, enum: [auto, sum, max], default: auto}

    table_format:
      name: format
      in: query
      description: "`Accept: text/csv` also gives CSV."
      schema: {type: string, enum: [json, csv], default: json}
    raw:
      name: raw
      in: query
      description: In CSV, put no apostrophe before text that a spreadsheet would run as a formula.
      schema: {type: boolean, default: false}
    limit:
      name: limit
      in: query
      description: The most rows. Unless given, the table is whole.
      schema: {type: integer, minimum: 0}
    offset:
      name: offset
      in: query
      description: Rows to skip.
      schema: {type: integer, minimum: 0, default: 0}
    level:
      name: level
      in: query
      description: A row of `levels`, 0 the finest. Unless given, the job's `summary.level`.
      schema: {type: integer, minimum: 0}
    tau:
      name: tau
      in: query
      description: For `ser`, cut the stored result again at this reliability, without a new run.
      schema: {type: number, minimum: 0, maximum: 1}
    community:
      name: community
      in: query
      description: Only this community.
      schema: {type: integer, minimum: 0}
    node:
      name: node
      in: query
      description: Only the node with this id.
      schema: {type: string}

  responses:
    Refused:
      description: |
        | status | meaning |
        | --- | --- |
        | 400 | The request cannot be parsed. |
        | 401 | The key is missing or wrong. |
        | 403 | The key may only read, or the `Host` or `Origin` is foreign. |
        | 404 | There is no such route, graph, job or table. |
        | 405 | The route takes other methods. |
        | 409 | The job has not succeeded, or the graph is in use. |
        | 413 | It is over a limit. |
        | 415 | The encoding or format is not one that the server reads. |
        | 422 | It is well formed but wrong. |
        | 429 | The queue is full. Try again after `Retry-After`. |
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unable:
      description: |
        | status | meaning |
        | --- | --- |
        | 500 | Stored data is damaged, or the server is at fault. |
        | 503 | Memory is short or the store is out of reach. Try again. |
        | 507 | The disk is full. Reads, cancels and deletes still work. |
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unchanged:
      description: "`If-None-Match` holds the current `ETag`."
    Healthy:
      description: It is.
      content:
        application/json:
          schema:
            type: object
            required: [status, version]
            properties:
              status: {type: string, enum: [ok]}
              version: {type: string, examples: [1.0.0]}
    GraphStored:
      description: The graph is on disk.
      headers:
        Location: {description: The graph's path., required: true, schema: {type: string}}
        Server-Timing: {$ref: "#/components/headers/ServerTiming"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Graph"}
    GraphAlreadyStored:
      description: The same graph was stored before.
      headers:
        Server-Timing: {$ref: "#/components/headers/ServerTiming"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Graph"}
    Job:
      description: The job.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
    Export:
      description: A file that uploads again to the same nodes, edges and weights.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/GraphDocument"}
        application/graphml+xml:
          schema: {type: string}
        text/csv:
          schema: {type: string}

  schemas:
    Id:
      type: string
      pattern: ^[0-9a-f]{32}$
      examples: [5d41402abc4b2a76b9719d911017c592]
    Node:
      description: |
        A node's id. It is a number where every id of the graph is a plain integer within ±2^53 and
        none came as a JSON string.
      type: [integer, string]
    Scalar:
      type: [string, number, boolean, "null"]
    Cursor:
      description: The `cursor` of the next page, or null on the last.
      type: [string, "null"]
    Status:
      type: string
      enum: [queued, running, succeeded, failed, cancelled]
    AlgorithmName:
      type: string
      enum: [auto, leiden, ser, rnp, rnp_dc, information_dynamics, dynamics, spectrum, evaluate]
    Labels:
      description: The name of a node attribute, or an object from node id to label.
      type: [string, object]
      additionalProperties: {$ref: "#/components/schemas/Scalar"}

    Warnings:
      description: What was merged, dropped or assumed, and reasons to doubt a result.
      type: array
      items:
        type: object
        required: [code, message]
        properties:
          code: {type: string, examples: [weak_structure]}
          message: {type: string}

    Problem:
      description: RFC 9457.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, pattern: "^[a-z][a-z0-9_]*$", description: A stable name for the fault.}
        detail: {type: string, description: What is wrong and how to fix it.}
        pointer: {type: string, description: The place in a JSON body.}
        line: {type: integer, minimum: 1, description: The place in a text body.}
        request_id: {type: string}

    GraphFile:
      description: |
        An edge list (CSV, TSV or spaces), GraphML, GEXF, GML, Pajek or MatrixMarket. Any body may
        be gzipped.
      type: string
      examples: ["source,target,weight\nAda,Bo,2\nBo,Cy,1\n"]

    GraphDocument:
      description: |
        A graph as NetworkX, D3, Cytoscape.js, JSON Graph Format, graphology or vis.js writes it, or
        a bare array of edges. Direction is ignored.
      type: [object, array]
      additionalProperties: true
      items: {$ref: "#/components/schemas/InputEdge"}
      properties:
        nodes:
          description: Optional. Scalar attributes are kept.
          type: [array, object]
        edges: {type: array, items: {$ref: "#/components/schemas/InputEdge"}}
        links: {type: array, items: {$ref: "#/components/schemas/InputEdge"}}
        elements: {type: [array, object], description: Cytoscape.js.}
      examples:
        - nodes: [{id: Ada, team: red}, {id: Bo, team: red}, {id: Cy, team: blue}]
          edges: [[Ada, Bo, 2], [Bo, Cy]]

    InputEdge:
      description: |
        `[u, v]`, `[u, v, weight]`, or an object with `source` and `target` (or `from` and `to`) and
        perhaps `weight` (or `value`). A missing weight is 1.
      type: [array, object]

    Graph:
      type: object
      required: [id, nodes, edges, self_loops, weighted, components, attributes, created_at]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        nodes: {type: integer}
        edges: {type: integer, description: Distinct pairs of different nodes.}
        self_loops: {type: integer}
        weighted: {type: boolean}
        components: {type: integer}
        attributes: {type: array, items: {type: string}, description: The names of node attributes.}
        created_at: {type: string, format: date-time}
        warnings: {$ref: "#/components/schemas/Warnings"}
      examples:
        - id: 5d41402abc4b2a76b9719d911017c592
          nodes: 34
          edges: 78
          self_loops: 0
          weighted: false
          components: 1
          attributes: [truth]
          created_at: "2027-01-04T12:00:00.000000Z"

    Parameter:
      type: object
      required: [name, type, default, minimum, maximum, exclusive_minimum, exclusive_maximum,
                 advanced, description]
      properties:
        name: {type: string}
        type:
          description: |
            `labels` is an attribute's name or an object from node id to label, `job` is a job's id,
            and `object` goes from node id to number.
          type: string
          enum: [number, integer, boolean, string, labels, job, object]
        default: {$ref: "#/components/schemas/Scalar"}
        minimum: {type: [number, "null"]}
        maximum: {type: [number, "null"]}
        exclusive_minimum: {type: boolean}
        exclusive_maximum: {type: boolean}
        choices: {type: array, items: {type: string}}
        advanced: {type: boolean, description: "Rarely changed, so a form may fold it away."}
        description: {type: string}

    Algorithm:
      type: object
      required: [name, description, params, outputs]
      properties:
        name: {$ref: "#/components/schemas/AlgorithmName"}
        description: {type: string}
        params: {type: array, items: {$ref: "#/components/schemas/Parameter"}}
        outputs: {type: array, items: {type: string}, description: The tables that it gives.}

    Sample:
      type: object
      required: [name, description, credit, params, settings]
      properties:
        name: {type: string}
        description: {type: string}
        credit: {type: [string, "null"], description: The data's authors and terms.}
        params: {type: array, items: {$ref: "#/components/schemas/Parameter"}}
        settings:
          description: What the papers ran on it.
          type: array
          items:
            type: object
            required: [name, algorithm, params]
            properties:
              name: {type: string}
              algorithm: {$ref: "#/components/schemas/AlgorithmName"}
              params: {$ref: "#/components/schemas/Params"}

    JobRequest:
      type: [object, array]
      additionalProperties: true
      items: {$ref: "#/components/schemas/InputEdge"}
      properties:
        graph: {$ref: "#/components/schemas/GraphDocument"}
        graph_id: {$ref: "#/components/schemas/Id"}
        algorithm: {$ref: "#/components/schemas/AlgorithmName", default: auto}
        params: {$ref: "#/components/schemas/Params"}
        truth:
          $ref: "#/components/schemas/Labels"
          description: Known groups to score against. Unless given, the attribute `truth`, if any.
        name: {type: string, description: "Your own, to find the job by."}
        timeout_s:
          description: Fail after running this long. It can only lower the server's limit.
          type: number
          exclusiveMinimum: 0

    Plan:
      type: object
      required: [algorithm, params, estimate, warnings]
      properties:
        algorithm: {$ref: "#/components/schemas/AlgorithmName"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        params: {$ref: "#/components/schemas/Params"}
        estimate:
          type: object
          required: [memory_bytes, result_bytes]
          properties:
            memory_bytes: {type: integer}
            result_bytes: {type: integer}

    Job:
      description: A job that has ended never changes.
      type: object
      required: [id, name, status, progress, algorithm, graph_id, params, created_at, started_at,
                 finished_at, timings, summary, warnings, error, links]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        name: {type: [string, "null"]}
        status: {$ref: "#/components/schemas/Status"}
        progress: {type: number, minimum: 0, maximum: 1}
        algorithm: {$ref: "#/components/schemas/AlgorithmName"}
        graph_id: {$ref: "#/components/schemas/Id"}
        params:
          description: |
            Every value used, defaults included. Posting it again gives the same result. In a list,
            and in the events of all jobs, it is null where values for each node take it past 16 KB.
          oneOf: [{$ref: "#/components/schemas/Params"}, {type: "null"}]
        created_at: {type: string, format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        timings:
          type: object
          required: [queued_s, compute_s]
          properties:
            queued_s: {type: [number, "null"], minimum: 0}
            compute_s:
              description: From the loaded graph to the finished metrics.
              type: [number, "null"]
              minimum: 0
        summary:
          oneOf: [{$ref: "#/components/schemas/Summary"}, {type: "null"}]
        warnings: {$ref: "#/components/schemas/Warnings"}
        error:
          oneOf: [{$ref: "#/components/schemas/Problem"}, {type: "null"}]
        links:
          description: The paths of the job, its graph and its tables.
          type: object
          additionalProperties: {type: string}
        partition: {$ref: "#/components/schemas/PartitionRows"}
        communities: {$ref: "#/components/schemas/CommunitiesRows"}
        community_links: {$ref: "#/components/schemas/CommunityLinksRows"}
        edges: {$ref: "#/components/schemas/EdgesRows"}
        histogram: {$ref: "#/components/schemas/HistogramRows"}
        memberships: {$ref: "#/components/schemas/MembershipsRows"}
        views: {$ref: "#/components/schemas/ViewsRows"}
        levels: {$ref: "#/components/schemas/LevelsRows"}
        series: {$ref: "#/components/schemas/SeriesRows"}
        trajectory: {$ref: "#/components/schemas/TrajectoryRows"}

    Summary:
      type: object
      required: [nodes, edges, communities, singletons, modularity, coverage, conductance,
                 converged, nmi, ami, ari]
      properties:
        nodes: {type: integer}
        edges: {type: integer}
        communities: {type: integer, description: Singletons count too.}
        singletons: {type: integer}
        modularity: {type: [number, "null"], description: At resolution 1. Null without edges.}
        coverage: {type: [number, "null"], description: The share of weight inside communities.}
        conductance: {type: [number, "null"], description: The mean over communities.}
        converged: {type: boolean}
        nmi: {type: [number, "null"], description: "Over the labelled nodes, and null without truth."}
        ami: {type: [number, "null"]}
        ari: {type: [number, "null"]}
        truth_attribute:
          description: The node attribute that was the truth. Null for an object, and without truth.
          type: [string, "null"]
        level: {type: [integer, "null"], description: The row of `levels` that is the partition.}
        steps: {type: integer, description: From `information_dynamics` and `spectrum`.}
        rounds: {type: integer, description: From `rnp` and `rnp_dc`.}
        evidence:
          description: From `auto`. At 0 or below, chance explains the communities as well.
          type: [number, "null"]
        lambda2: {type: [number, "null"], description: "From `spectrum`, for the largest component."}
        critical_gain:
          description: From `spectrum`. Below this `K`, opinion dynamics cannot split the graph.
          type: [number, "null"]

    Comparison:
      type: object
      required: [nodes, nmi, ami, ari, matches]
      properties:
        nodes: {type: integer, description: How many node ids both jobs have.}
        nmi: {type: [number, "null"]}
        ami: {type: [number, "null"]}
        ari: {type: [number, "null"]}
        matches:
          description: Communities of the two jobs, paired one to one.
          type: array
          items:
            type: object
            required: [community, other, jaccard, shared]
            properties:
              community: {type: integer}
              other: {type: integer}
              jaccard: {type: number, minimum: 0, maximum: 1}
              shared: {type: integer, description: How many nodes are in both.}
        changes:
          type: array
          items:
            type: object
            required: [node, before, after, change]
            properties:
              node: {$ref: "#/components/schemas/Node"}
              before: {type: [integer, "null"]}
              after: {type: [integer, "null"]}
              change: {type: string, enum: [added, removed, moved]}

    Total:
      description: The rows that pass the filters, whatever `limit` and `offset` are.
      type: integer

    PartitionRows:
      type: array
      items:
        type: object
        required: [node, community]
        properties:
          node: {$ref: "#/components/schemas/Node"}
          community: {type: integer, minimum: 0}
          label:
            $ref: "#/components/schemas/Scalar"
            description: Where the file names its nodes apart from their ids.
          confidence:
            description: From `auto` and `ser`. It ranks nodes, and is no probability.
            type: number
            minimum: 0
            maximum: 1
        additionalProperties: {$ref: "#/components/schemas/Scalar"}
      examples:
        - [{node: 1, community: 0, confidence: 1}, {node: 2, community: 1, confidence: 0.8}]

    CommunitiesRows:
      type: array
      items:
        type: object
        required: [community, size, internal_weight, density, conductance, top_nodes]
        properties:
          community: {type: integer}
          size: {type: integer, minimum: 1}
          internal_weight: {type: number}
          density: {type: [number, "null"]}
          conductance: {type: [number, "null"]}
          top_nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
          truth:
            $ref: "#/components/schemas/Scalar"
            description: The label matched to it one to one, or null.
          parent:
            description: The community of the next coarser level that holds most of it.
            type: [integer, "null"]
      examples:
        - - {community: 0, size: 3, internal_weight: 3, density: 1, conductance: 0.14, top_nodes: [3, 1, 2]}

    CommunityLinksRows:
      type: array
      items:
        type: object
        required: [source, target, weight]
        properties:
          source: {type: integer}
          target: {type: integer}
          weight: {type: number}
      examples:
        - [{source: 0, target: 1, weight: 10}]

    EdgesRows:
      type: array
      items:
        type: object
        required: [source, target, weight, internal]
        properties:
          source: {$ref: "#/components/schemas/Node"}
          target: {$ref: "#/components/schemas/Node"}
          weight: {type: number}
          internal: {type: boolean, description: Both ends are in one community.}
          reliability:
            description: The share of runs in which its ends agreed.
            type: number
            minimum: 0
            maximum: 1
          reliability_reverse: {type: number, description: "The other way, in SER's `opinion` mode."}
          kept: {type: boolean}
          cut_round: {type: [integer, "null"]}
          cut_step: {type: [integer, "null"]}
      examples:
        - [{source: 3, target: 4, weight: 1, internal: false, reliability: 0.51, kept: false}]

    HistogramRows:
      description: Twenty bins. Each includes its `from`, and the last also includes 1.
      type: array
      items:
        type: object
        required: [from, to, edges]
        properties:
          from: {type: number}
          to: {type: number}
          edges: {type: integer}
      examples:
        - [{from: 0.95, to: 1, edges: 52}]

    MembershipsRows:
      type: array
      items:
        type: object
        required: [node, community, share]
        properties:
          node: {$ref: "#/components/schemas/Node"}
          community: {type: integer}
          share: {type: number, minimum: 0, maximum: 1}
      examples:
        - [{node: 4, community: 0, share: 0.7}, {node: 4, community: 1, share: 0.3}]

    ViewsRows:
      type: array
      items:
        type: object
        required: [node, about, share, community]
        properties:
          node: {$ref: "#/components/schemas/Node"}
          about: {$ref: "#/components/schemas/Node"}
          share: {type: number, minimum: 0, maximum: 1}
          community: {type: [integer, "null"]}
          level: {type: integer, description: Where the job has levels.}
      examples:
        - [{node: 4, about: 5, share: 0.7, community: 0}]

    LevelsRows:
      type: array
      items:
        type: object
        required: [level, communities, modularity]
        properties:
          level: {type: integer}
          communities: {type: integer}
          modularity: {type: [number, "null"]}
      examples:
        - [{level: 0, communities: 16, modularity: 0.71}, {level: 1, communities: 4, modularity: 0.69}]

    SeriesRows:
      type: array
      items:
        oneOf:
          - title: information_dynamics
            type: object
            required: [step, entropy, entropy_change, crisp_entropy]
            properties:
              step: {type: integer}
              entropy: {type: number}
              entropy_change: {type: [number, "null"]}
              crisp_entropy: {type: number}
          - title: ser
            type: object
            required: [tau, communities, singletons, modularity, nmi]
            properties:
              tau: {type: number, minimum: 0.5, maximum: 1}
              communities: {type: integer}
              singletons: {type: integer}
              modularity: {type: [number, "null"]}
              nmi: {type: [number, "null"]}
      examples:
        - [{tau: 0.5, communities: 2, singletons: 0, modularity: 0.37, nmi: 0.84}]

    TrajectoryRows:
      type: array
      items:
        type: object
        required: [step, time, opinions, actions]
        properties:
          step: {type: integer}
          time: {type: number}
          opinions: {type: array, items: {type: number}, description: In the order of `partition`.}
          actions: {type: array, items: {type: number}}
      examples:
        - [{step: 0, time: 0, opinions: [0.1, -0.6], actions: [0.4, -1]}]

    Params:
      description: |
        An algorithm's parameters. `GET /v1/algorithms` says what each means. One without a default
        is optional or follows from the others.
      anyOf:
        - title: auto
          type: object
          properties:
            max_size: {type: [integer, "null"], minimum: 1, maximum: 2147483647}
            initial: {type: [string, "null"]}
            n_runs: {type: [integer, "null"], minimum: 1, maximum: 1000000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: leiden
          type: object
          properties:
            objective: {type: string, enum: [modularity, cpm], default: modularity}
            resolution: {type: number, default: 1, minimum: 0, maximum: 1000000000000}
            iterations: {type: integer, default: 2, minimum: 1, maximum: 1000}
            max_size: {type: [integer, "null"], minimum: 1, maximum: 2147483647}
            initial: {type: [string, "null"]}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: ser
          type: object
          properties:
            K: {type: number, default: 4, exclusiveMinimum: 0, maximum: 1000000}
            n_runs: {type: integer, default: 200, minimum: 1, maximum: 100000}
            epsilon: {type: number, default: 0.5, exclusiveMinimum: 0, maximum: 2}
            tau: {type: number, default: 1, minimum: 0, maximum: 1}
            attach: {type: boolean, default: false}
            mode: {type: string, enum: [action, opinion], default: action}
            h: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
            T: {type: number, default: 300, exclusiveMinimum: 0, maximum: 1000000000}
            signal: {type: string, enum: [saturation, tanh, staircase], default: saturation}
            n_levels: {type: integer, default: 3, minimum: 2, maximum: 1000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: rnp
          type: object
          properties:
            K: {type: number, default: 4, exclusiveMinimum: 0, maximum: 1000000}
            n_retry: {type: integer, default: 50, minimum: 1, maximum: 100000}
            mode: {type: string, enum: [batch, sequential], default: batch}
            h: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
            T: {type: number, default: 300, exclusiveMinimum: 0, maximum: 1000000000}
            signal: {type: string, enum: [saturation, tanh, staircase], default: saturation}
            n_levels: {type: integer, default: 3, minimum: 2, maximum: 1000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: rnp_dc
          type: object
          properties:
            K: {type: number, default: 4, exclusiveMinimum: 0, maximum: 1000000}
            n_retry: {type: integer, default: 50, minimum: 1, maximum: 100000}
            R: {type: number, default: 20, exclusiveMinimum: 0, maximum: 1000000}
            rho: {type: number, default: 0.99, exclusiveMinimum: 0, maximum: 1}
            h: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
            T: {type: number, default: 300, exclusiveMinimum: 0, maximum: 1000000000}
            signal: {type: string, enum: [saturation, tanh, staircase], default: saturation}
            n_levels: {type: integer, default: 3, minimum: 2, maximum: 1000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: information_dynamics
          type: object
          properties:
            preset: {type: string, enum: [default, paper, hierarchy], default: default}
            m: {type: [number, "null"], minimum: 0, exclusiveMaximum: 1}
            alpha: {type: [number, "null"], exclusiveMinimum: 1, maximum: 100}
            top_k: {type: [integer, "null"], minimum: 1, maximum: 1000000000}
            normalization: {type: [string, "null"], enum: [none, row, column]}
            balance: {type: [number, "null"], minimum: 0, exclusiveMaximum: 1}
            jitter: {type: [number, "null"], minimum: 0, maximum: 10}
            floor: {type: [number, "null"], minimum: 0, exclusiveMaximum: 1}
            max_steps: {type: [integer, "null"], minimum: 1, maximum: 1000000}
            merge: {type: boolean, default: true}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: dynamics
          type: object
          properties:
            K: {type: number, default: 4, exclusiveMinimum: 0, maximum: 1000000}
            epsilon: {type: number, default: 0.5, exclusiveMinimum: 0, maximum: 2}
            frames: {type: integer, default: 160, minimum: 2, maximum: 100000}
            x0: {type: [object, "null"], additionalProperties: {type: number, minimum: -1, maximum: 1}}
            R: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1000000}
            rho: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
            h: {type: [number, "null"], exclusiveMinimum: 0, maximum: 1}
            T: {type: number, default: 300, exclusiveMinimum: 0, maximum: 1000000000}
            signal: {type: string, enum: [saturation, tanh, staircase], default: saturation}
            n_levels: {type: integer, default: 3, minimum: 2, maximum: 1000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: spectrum
          type: object
          properties:
            tolerance: {type: number, default: 1.0e-07, minimum: 1.0e-12, maximum: 0.01}
            max_steps: {type: integer, default: 10000, minimum: 1, maximum: 1000000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
            weighted: {type: boolean, default: true}
        - title: evaluate
          type: object
          properties:
            labels: {type: [string, object, "null"]}
            weighted: {type: boolean, default: true}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}

    SampleParams:
      description: |
        A generator's parameters. `GET /v1/samples` says what each means.
      anyOf:
        - title: karate
          type: object
          properties: {}
        - title: football
          type: object
          properties: {}
        - title: dolphins
          type: object
          properties: {}
        - title: two_hubs
          type: object
          properties: {}
        - title: sbm
          type: object
          properties:
            blocks: {type: integer, default: 3, minimum: 1, maximum: 1000000000}
            size: {type: integer, default: 40, minimum: 1, maximum: 1000000000}
            p_in: {type: number, default: 0.5, minimum: 0, maximum: 1}
            p_out: {type: number, default: 0.01, minimum: 0, maximum: 1}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
        - title: planted
          type: object
          properties:
            nodes: {type: integer, default: 1000, minimum: 1, maximum: 1000000000}
            mixing: {type: number, default: 0.3, minimum: 0, maximum: 1}
            min_degree: {type: integer, default: 10, minimum: 1, maximum: 1000000000}
            max_degree: {type: integer, default: 100, minimum: 1, maximum: 1000000000}
            min_size: {type: integer, default: 20, minimum: 1, maximum: 1000000000}
            max_size: {type: integer, default: 250, minimum: 1, maximum: 1000000000}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
        - title: hierarchical
          type: object
          properties:
            groups: {type: integer, default: 4, minimum: 1, maximum: 1000000000}
            blocks: {type: integer, default: 4, minimum: 1, maximum: 1000000000}
            size: {type: integer, default: 32, minimum: 1, maximum: 1000000000}
            p_in: {type: number, default: 0.5, minimum: 0, maximum: 1}
            p_group: {type: number, default: 0.03, minimum: 0, maximum: 1}
            p_out: {type: number, default: 0.002, minimum: 0, maximum: 1}
            seed: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991}
