gateway: galley gateway
worker: galley worker
scheduler: galley scheduler
