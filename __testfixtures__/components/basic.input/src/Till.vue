<script setup>
import { client } from './client.js';

const total = () => client.callTool({ name: 'total' }, undefined, { timeout: 500 });
</script>
