FROM node:22
RUN npm install --no-save @modelcontextprotocol/sdk@1.20.0 zod
